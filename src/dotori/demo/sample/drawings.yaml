# One drawing for each kind of product, on a 160 by 120 canvas. Shapes take the product's colour
# unless they name another.

colors:
  silver: [실버 | Silver, "#c3c9d1", "#e9edf2"]
  charcoal: [차콜 | Charcoal, "#596069", "#e8e6e3"]
  navy: [네이비 | Navy, "#46629b", "#e1e8f5"]
  cream: [크림 | Cream, "#f7ecd7", "#ebe0d2"]
  coral: [코랄 | Coral, "#ec8670", "#fbe7e0"]
  sky: [하늘색 | Sky blue, "#8cc0e3", "#e3f0f8"]
  olive: [올리브 | Olive, "#8fa36a", "#ebefdf"]
  mustard: [머스터드 | Mustard, "#e6b54a", "#faf0d6"]

shapes:
  laptop: <rect x="39" y="29" width="82" height="56" rx="5"/><path fill="#dcecf7" d="M45 35h70v44H45z"/><path fill="#9cc3a5" d="m45 79 22-24 15 15 10-9 23 18z"/><circle cx="101" cy="47" r="5" fill="#f3c969"/><path d="M27 85h106q0 9-9 9H36q-9 0-9-9z"/>
  monitor: <path d="M73 80h14v14H73z"/><rect x="58" y="93" width="44" height="6" rx="3"/><rect x="32" y="22" width="96" height="60" rx="4"/><path fill="#dcecf7" d="M37 27h86v48H37z"/><path fill="#8cc0e3" d="M37 60q20-18 43-3t43-8v26H37z"/>
  keyboard: <rect x="24" y="38" width="112" height="48" rx="7"/><path stroke="#fff" stroke-width="8" stroke-linecap="butt" stroke-dasharray="9 4" d="M30 50h100M30 62h100M30 74h22m56 0h22"/><path stroke="#fff" stroke-width="8" stroke-linecap="butt" d="M56 74h48"/>
  mouse: <rect x="57" y="24" width="46" height="74" rx="23"/><path d="M80 24v32M57 56h46"/><rect x="76" y="34" width="8" height="14" rx="4" fill="#fff"/>
  tablet: <rect x="46" y="20" width="60" height="80" rx="7"/><path fill="#fff" d="M52 27h48v66H52z"/><path fill="none" d="M60 70q8-32 14-14t18-10M60 82h24"/><path fill="#fff" d="M114 30h6v56l-3 9-3-9z"/>
  charger: <path fill="#fff" d="M68 22h6v18h-6zm18 0h6v18h-6z"/><rect x="55" y="38" width="50" height="60" rx="9"/><path fill="#f3c969" d="m84 50-15 21h10l-3 15 15-21H81z"/>
  headphones: <path d="M44 68V58a36 36 0 0 1 72 0v10h-7V58a29 29 0 0 0-58 0v10z"/><rect x="38" y="62" width="18" height="32" rx="8"/><rect x="104" y="62" width="18" height="32" rx="8"/><rect x="53" y="59" width="9" height="38" rx="4" fill="#fff"/><rect x="98" y="59" width="9" height="38" rx="4" fill="#fff"/>
  earbuds: <path fill="#fff" d="M66 42v20h8V33a10 10 0 1 0-8 9zm28 0v20h-8V33a10 10 0 1 1 8 9z"/><path d="M48 60h64v18q0 20-20 20H68q-20 0-20-20z"/><circle cx="80" cy="77" r="3" fill="#b8e0a8"/>
  speaker: <rect x="54" y="20" width="52" height="80" rx="9"/><circle cx="80" cy="72" r="18" fill="#fff"/><circle cx="80" cy="72" r="7"/><circle cx="80" cy="38" r="8" fill="#fff"/>
  camera: <path d="m62 40 6-11h24l6 11zM44 34h11v6H44z"/><rect x="36" y="39" width="88" height="54" rx="8"/><circle cx="80" cy="66" r="20" fill="#fff"/><circle cx="80" cy="66" r="12" fill="#46629b"/><circle cx="112" cy="50" r="3" fill="#f3c969"/>
  watch: <rect x="66" y="16" width="28" height="88" rx="7"/><rect x="102" y="50" width="6" height="11" rx="2"/><rect x="57" y="35" width="46" height="50" rx="13" fill="#fff"/><path fill="none" stroke="#d9604a" d="M64 61h8l4-11 7 20 4-9h9"/>
  kettle: <path fill="none" stroke-width="5" d="M102 48h10q12 2 8 18l-4 12"/><path d="M54 80 34 46h10l14 16z"/><circle cx="80" cy="32" r="5" fill="#fff"/><path d="M62 38h36l12 54H50z"/><rect x="46" y="91" width="68" height="8" rx="4" fill="#fff"/>
  mug: <path d="M100 52h7a17 17 0 0 1 0 34h-7v-8h7a9 9 0 0 0 0-18h-7z"/><path d="M48 44h54v40q0 14-14 14H62q-14 0-14-14z"/><path fill="none" d="M66 35q-5-5 0-9t0-8m18 17q-5-5 0-9t0-8"/>
  cooker: <rect x="70" y="25" width="20" height="10" rx="4" fill="#fff"/><rect x="44" y="32" width="72" height="66" rx="20"/><path d="M44 54h72"/><rect x="65" y="64" width="30" height="14" rx="3" fill="#fff"/><path d="M70 87h1m9 0h1m9 0h1"/>
  pan: <path fill="#b98a5e" d="m96 50 36-18q7 1 5 9l-36 19z"/><circle cx="68" cy="64" r="35"/><circle cx="68" cy="64" r="28" fill="#4a4f57"/><path fill="#fff" stroke="none" d="M52 62q0-15 16-14t17 16-16 16-17-18z"/><circle cx="68" cy="64" r="7" fill="#f3c969" stroke="none"/>
  bottle: <rect x="69" y="17" width="22" height="15" rx="4" fill="#fff"/><path d="M70 32h20q9 6 9 16v47q0 8-8 8H69q-8 0-8-8V48q0-10 9-16z"/><path fill="#fff" d="M61 62h38v16H61z"/>
  lamp: <path fill="#fff" d="M77 58h6v36h-6z"/><circle cx="80" cy="60" r="9" fill="#fbe7a1"/><path d="M64 22h32l15 37H49z"/><rect x="60" y="93" width="40" height="7" rx="3"/>
  chair: <path fill="none" stroke-width="4" d="M80 56v38m-22 5 22-7 22 7M54 68V54h6m46 14V54h-6"/><rect x="61" y="17" width="38" height="43" rx="11"/><rect x="52" y="66" width="56" height="11" rx="5"/><circle cx="57" cy="101" r="3"/><circle cx="103" cy="101" r="3"/>
  purifier: <rect x="56" y="30" width="48" height="72" rx="11"/><circle cx="80" cy="48" r="8" fill="#fff"/><path fill="none" d="M66 70h28M66 78h28M66 86h28M68 23l-3-7m15 7v-8m12 8 3-7"/>
  plant: <path fill="#6fa877" d="M80 70Q48 66 48 38q30 2 32 32zm0 0q32-4 32-32-30 2-32 32z"/><path fill="#8cc291" d="M80 68q-20-26 0-51 20 25 0 51z"/><path d="M61 74h38l-5 28H66z"/><rect x="57" y="68" width="46" height="9" rx="3"/>
  backpack: <path fill="none" d="M71 28q0-10 9-10t9 10"/><rect x="45" y="64" width="70" height="28" rx="6"/><path d="M52 52q0-25 28-25t28 25v40q0 9-9 9H61q-9 0-9-9z"/><rect x="62" y="66" width="36" height="25" rx="5" fill="#fff"/><path d="M62 75h36M66 48h28"/>
  shoe: <path d="M32 80V44q16 12 30-6 16 22 46 27 22 4 22 15z"/><path fill="#fff" d="M30 79h102q0 12-12 12H36q-6 0-6-6z"/><path d="m72 50-6 7m16 0-6 7m17-3-5 7"/>
  jacket: <path d="m68 26-19 8-15 52 13 4 9-28v38h48V62l9 28 13-4-15-52-19-8z"/><path fill="#fff" d="m68 20 12 5 12-5v10L80 40 68 30z"/><path d="M80 40v60M63 84l6-9m28 9-6-9"/>
  tent: <path d="M28 95 80 28l52 67z"/><path fill="#fff" d="M62 95q14-18 18-42 4 24 18 42z"/><path fill="none" d="M20 95h120M74 20l6 8 6-8"/>
  umbrella: <path fill="none" stroke-width="3" d="M80 18v76q0 8-8 8t-8-8"/><path d="M36 63a44 40 0 0 1 88 0q-14-10-28 0-16-10-32 0-14-10-28 0z"/><path fill="none" d="M64 63q0-26 16-40 16 14 16 40"/>
  journal: <rect x="51" y="20" width="58" height="80" rx="5"/><path d="M60 20v80m41-80v80"/><rect x="67" y="36" width="27" height="16" rx="2" fill="#fff"/>
  pen: <g transform="rotate(45 80 60)"><rect x="73" y="10" width="14" height="74" rx="6"/><path fill="#f3c969" d="M75 84h10l2 10-7 17-7-17zM73 44h14v5H73z"/><path d="M80 97v13m0-92v20"/></g>
  help: <path d="M52 26h56q12 0 12 12v36q0 12-12 12H78l-18 15V86h-8q-12 0-12-12V38q0-12 12-12z"/><path fill="none" stroke-width="5" d="M70 48q1-9 10-9t10 8q0 5-5 8t-5 8m0 10v1"/>
