# An invented shop. Every brand, product and price is made up.
# Texts are "한국어 | English". Each style of a kind is sold in each of its sizes.
# A style is: name, description, and its price in won at the first size.

- department: 컴퓨터 | Computers
  letter: A
  brands: [하나 | Hana, 두리 | Duri, 누리온 | Nurion, 가람 | Garam]
  colors: [silver, charcoal, navy, cream]
  kinds:
    laptop:
      category: 노트북 | Laptops
      sizes: [13인치 | 13-inch, 14인치 | 14-inch, 16인치 | 16-inch]
      styles:
        - [가벼운 노트북 에어 | Air lightweight laptop, 마그네슘 몸체라 매일 들고 다녀도 어깨가 편합니다. | A magnesium body that is easy on the shoulder every day., 990000]
        - [게이밍 노트북 블레이즈 | Blaze gaming laptop, 165Hz 화면과 팬 두 개로 오래 플레이해도 느려지지 않습니다. | A 165 Hz screen and twin fans keep long sessions smooth., 1690000]
        - [사무용 노트북 워크 | Work business laptop, 지문으로 로그인하고 배터리는 18시간 갑니다. | Signs you in by fingerprint and runs for 18 hours on a charge., 1190000]
        - [학생용 노트북 캠퍼스 | Campus student laptop, 온라인 강의와 과제에 알맞고 도서관에서도 조용합니다. | Right for lectures and essays and quiet enough for the library., 549000]
        - [영상 편집 노트북 스튜디오 | Studio laptop for video editing, 색이 정확한 OLED 디스플레이와 32GB 메모리를 갖췄습니다. | A colour-accurate OLED display with 32 GB of memory., 2190000]
        - [터치 노트북 플립 | Flip touchscreen laptop, 화면을 뒤로 접으면 펜으로 필기할 수 있습니다. | Fold the screen back and take notes with the pen., 1090000]
    monitor:
      category: 모니터 | Monitors
      sizes: [24인치 | 24-inch, 27인치 | 27-inch, 32인치 | 32-inch]
      styles:
        - [4K 모니터 | 4K monitor, USB-C 케이블 하나로 화면을 연결하고 충전도 합니다. | One USB-C cable carries the picture and the power., 389000]
        - [커브드 게이밍 모니터 | Curved gaming monitor, 240Hz 주사율로 빠른 장면에도 잔상이 없습니다. | At 240 Hz fast scenes leave no trails., 329000]
        - [눈이 편한 사무용 모니터 | Eye-care office monitor, 빛 반사가 적고 높이와 각도를 조절할 수 있습니다. | A matte panel on a stand that lifts and tilts., 169000]
    keyboard:
      category: 키보드·마우스 | Keyboards and mice
      sizes: [텐키리스 | tenkeyless, 풀 배열 | full size]
      styles:
        - [기계식 키보드 | Mechanical keyboard, 납땜 없이 스위치를 바꿀 수 있고 한글 각인이 지워지지 않습니다. | Swap switches without soldering. The Hangul legends never wear off., 119000]
        - [저소음 무선 키보드 | Quiet wireless keyboard, 기기 세 대를 블루투스로 오가며 씁니다. | Moves between three devices over Bluetooth., 59000]
        - [인체공학 키보드 | Ergonomic keyboard, 손목이 꺾이지 않게 가운데가 솟아 있습니다. | A raised middle keeps your wrists straight., 139000]
        - [방수 유선 키보드 | Spill-proof wired keyboard, 커피를 쏟아도 물로 헹구면 됩니다. | Spilt coffee rinses off under the tap., 24000]
    mouse:
      category: 키보드·마우스 | Keyboards and mice
      sizes: [소형 | small, 대형 | large]
      styles:
        - [무소음 무선 마우스 | Silent wireless mouse, 건전지 하나로 1년을 쓰고 클릭 소리가 나지 않습니다. | A year on one battery and not a click to be heard., 22000]
        - [버티컬 마우스 | Vertical mouse, 악수하듯 쥐어서 손목 통증을 덜어 줍니다. | A handshake grip eases wrist pain., 45000]
        - [초경량 게이밍 마우스 | Ultralight gaming mouse, 58g 몸체에 버튼 여섯 개를 달았습니다. | Six buttons on a body of 58 grams., 79000]
    tablet:
      category: 태블릿 | Tablets
      sizes: [8인치 | 8-inch, 11인치 | 11-inch]
      styles:
        - [드로잉 태블릿 | Drawing tablet, 종이 질감 화면과 필압을 읽는 펜이 들어 있습니다. | A paper-like screen and a pen that feels pressure., 529000]
        - [전자책 리더 | E-book reader, 햇빛 아래에서도 선명하고 한 번 충전으로 한 달을 읽습니다. | Sharp in sunlight with a month of reading on a charge., 219000]
        - [어린이 태블릿 | Tablet for children, 떨어뜨려도 끄떡없고 사용 시간을 정할 수 있습니다. | Survives a fall and lets you set screen time., 179000]
    charger:
      category: 충전기 | Chargers
      sizes: [45W | 45 W, 65W | 65 W, 100W | 100 W]
      styles:
        - [USB-C 고속 충전기 | USB-C fast charger, 휴대폰과 태블릿을 한꺼번에 충전합니다. | Charges a phone and a tablet at once., 29000]
        - [여행용 멀티 어댑터 | Travel adapter, 유럽과 미국과 호주의 콘센트에 모두 맞습니다. | Fits sockets in Europe and America and Australia., 35000]
        - [노트북 보조 배터리 | Laptop power bank, 기내에 들고 탈 수 있고 남은 양을 숫자로 보여 줍니다. | Allowed in the cabin and shows what is left as a number., 59000]

- department: 음향·카메라 | Audio and cameras
  letter: B
  brands: [소리샘 | Sorisaem, 메아리 | Meari, 울림랩 | Ullim Lab]
  colors: [charcoal, cream, coral, sky, olive]
  kinds:
    headphones:
      category: 헤드폰·이어폰 | Headphones
      sizes: [2세대 | 2nd generation, 3세대 | 3rd generation]
      styles:
        - [노이즈 캔슬링 무선 헤드폰 | Noise-cancelling wireless headphones, 비행기와 지하철의 소음을 지우고 40시간 재생합니다. | Silences planes and trains for 40 hours at a time., 249000]
        - [스튜디오 모니터링 헤드폰 | Studio headphones, 녹음한 소리를 꾸밈없이 들려줍니다. | Plays a recording just as it was made., 159000]
        - [게이밍 헤드셋 | Gaming headset, 발소리의 방향이 들리고 마이크는 뗄 수 있습니다. | Hear where footsteps come from. The microphone comes off., 89000]
        - [어린이 헤드폰 | Headphones for children, 음량을 85dB로 제한해 청력을 지킵니다. | Protects hearing with a limit of 85 dB., 34000]
    earbuds:
      category: 헤드폰·이어폰 | Headphones
      sizes: [기본형 | standard, 무선 충전형 | wireless charging]
      styles:
        - [무선 이어폰 | Wireless earbuds, 바람 부는 길에서도 통화 목소리가 또렷합니다. | Calls stay clear on a windy street., 99000]
        - [운동용 방수 이어폰 | Waterproof sport earbuds, 달릴 때 빠지지 않고 땀에 강합니다. | They stay in on a run and shrug off sweat., 79000]
        - [수면용 이어폰 | Sleep earbuds, 옆으로 누워도 귀가 눌리지 않습니다. | Flat enough for sleeping on your side., 119000]
    speaker:
      category: 스피커 | Speakers
      sizes: [10W | 10 W, 30W | 30 W]
      styles:
        - [휴대용 블루투스 스피커 | Portable Bluetooth speaker, 물에 빠져도 괜찮아 계곡과 욕실에서 쓰기 좋습니다. | Happy by the river or in the shower., 49000]
        - [원목 북셀프 스피커 | Wooden bookshelf speaker, 턴테이블을 바로 연결하는 따뜻한 소리의 스피커입니다. | A warm sound with an input for your turntable., 189000]
        - [회의용 스피커폰 | Conference speakerphone, 여섯 명의 목소리를 울림 없이 전합니다. | Carries six voices with no echo., 109000]
    camera:
      category: 카메라 | Cameras
      sizes: [본체 | body only, 여행 세트 | travel kit]
      styles:
        - [미러리스 카메라 | Mirrorless camera, 어두운 곳에서도 눈동자에 초점을 맞춥니다. | Finds the eyes even in dim light., 1090000]
        - [즉석 필름 카메라 | Instant film camera, 찍고 90초면 사진이 손에 들어옵니다. | A print in your hand 90 seconds later., 99000]
        - [브이로그 카메라 | Vlogging camera, 걸으며 찍어도 흔들리지 않는 4K 영상을 담습니다. | Steady 4K video while you walk., 649000]
    watch:
      category: 스마트워치 | Smartwatches
      sizes: [40mm | 40 mm, 44mm | 44 mm]
      styles:
        - [러닝 GPS 스마트워치 | GPS running watch, 페이스와 심박수를 재고 코스를 안내합니다. | Tracks pace and heart rate and shows the way., 279000]
        - [수면 측정 스마트워치 | Sleep-tracking smartwatch, 얕은 잠일 때 진동으로 깨워 줍니다. | Wakes you with a buzz when your sleep is light., 149000]
        - [등산용 스마트워치 | Hiking smartwatch, 고도계와 오프라인 지도가 있고 햇빛으로 충전됩니다. | An altimeter and offline maps and solar charging., 399000]

- department: 주방 | Kitchen
  letter: K
  brands: [소반 | Soban, 모락 | Morak, 달그락 | Dalgrak]
  colors: [cream, olive, coral, charcoal, mustard]
  kinds:
    kettle:
      category: 커피·차 | Coffee and tea
      sizes: [0.8L | 0.8 L, 1.2L | 1.2 L]
      styles:
        - [온도 조절 전기 주전자 | Variable-temperature electric kettle, 녹차는 70도 커피는 93도에 맞춰 끓입니다. | 70 degrees for green tea and 93 for coffee., 69000]
        - [핸드 드립 주전자 | Pour-over coffee kettle, 가는 물줄기로 원두를 고르게 적십니다. | A thin stream wets the grounds evenly., 42000]
        - [법랑 찻주전자 | Enamel teapot, 거름망이 있어 보리차와 잎차를 우리기 좋습니다. | Its strainer suits barley tea and loose leaves., 36000]
    mug:
      category: 커피·차 | Coffee and tea
      sizes: [300ml | 300 ml, 450ml | 450 ml]
      styles:
        - [도자기 머그잔 | Stoneware mug, 손으로 유약을 발라 잔마다 무늬가 다릅니다. | Glazed by hand so that no two are alike., 14000]
        - [보온 머그컵 | Insulated coffee mug, 뚜껑을 덮으면 세 시간 동안 따뜻합니다. | Stays hot for three hours with the lid on., 21000]
        - [캠핑용 티타늄 컵 | Titanium camping mug, 불에 바로 올릴 수 있고 달걀 하나 무게입니다. | Goes straight on the flame and weighs as much as an egg., 32000]
    cooker:
      category: 주방 가전 | Kitchen appliances
      sizes: [3인용 | serves 3, 6인용 | serves 6, 10인용 | serves 10]
      styles:
        - [압력 전기밥솥 | Pressure rice cooker, 현미와 잡곡도 30분이면 찰지게 됩니다. | Brown rice and mixed grains in 30 minutes., 189000]
        - [에어프라이어 | Air fryer, 기름 없이 치킨과 군고구마를 바삭하게 굽습니다. | Crisp chicken and sweet potatoes with no oil., 79000]
        - [슬로 쿠커 | Slow cooker, 아침에 재료를 넣으면 저녁에 갈비찜이 됩니다. | Fill it at breakfast for braised ribs at dinner., 54000]
    pan:
      category: 냄비·팬 | Cookware
      sizes: [20cm | 20 cm, 24cm | 24 cm, 28cm | 28 cm]
      styles:
        - [무쇠 프라이팬 | Cast-iron frying pan, 길들여 나와서 첫날부터 스테이크를 구울 수 있습니다. | Seasoned and ready for steak on the first day., 48000]
        - [세라믹 코팅 프라이팬 | Non-stick ceramic pan, 달걀말이와 전이 눌어붙지 않습니다. | Omelettes and pancakes slide right out., 29000]
        - [인덕션 궁중팬 | Induction wok, 속이 깊어 볶음밥과 떡볶이가 넘치지 않습니다. | Deep enough for fried rice and tteokbokki., 39000]
    bottle:
      category: 물병 | Bottles
      sizes: [500ml | 500 ml, 750ml | 750 ml]
      styles:
        - [스테인리스 보온병 | Stainless steel vacuum flask, 뜨거운 물은 12시간 얼음은 하루를 갑니다. | Hot for 12 hours and icy for a whole day., 28000]
        - [빨대 텀블러 | Tumbler with straw, 차량 컵 홀더에 맞고 식기세척기에 넣어도 됩니다. | Fits a cup holder and goes in the dishwasher., 23000]
        - [정수 필터 물병 | Filter water bottle, 필터 하나로 수돗물 150리터를 거릅니다. | One filter cleans 150 litres of tap water., 26000]

- department: 생활·가구 | Home
  letter: H
  brands: [마루결 | Marugyeol, 온돌랩 | Ondol Lab, 햇살집 | Haetsal]
  colors: [cream, mustard, olive, sky, charcoal]
  kinds:
    lamp:
      category: 조명 | Lighting
      sizes: [소형 | small, 대형 | large]
      styles:
        - [LED 책상 스탠드 | LED desk lamp, 밝기와 색온도를 다섯 단계로 바꿉니다. | Five steps of brightness and warmth., 45000]
        - [한지 무드등 | Hanji paper night light, 닥종이를 거친 빛이 침실을 은은하게 밝힙니다. | Mulberry paper softens the light by your bed., 58000]
        - [충전식 무선 조명 | Cordless table lamp, 식탁에서 베란다까지 들고 다니며 씁니다. | Carry it from the table to the balcony., 64000]
    chair:
      category: 의자 | Chairs
      sizes: [패브릭 | fabric, 가죽 | leather]
      styles:
        - [인체공학 사무용 의자 | Ergonomic office chair, 허리를 받쳐 주어 오래 앉아도 아프지 않습니다. | Supports your lower back through a long day., 289000]
        - [학생 공부 의자 | Study chair, 앉으면 바퀴가 잠기고 키에 맞춰 높이를 올립니다. | The wheels lock when you sit and the seat grows with you., 159000]
        - [리클라이닝 게이밍 의자 | Reclining gaming chair, 등받이가 150도까지 젖혀집니다. | The back leans to 150 degrees., 239000]
    purifier:
      category: 생활 가전 | Home appliances
      sizes: [원룸용 | for a studio, 거실용 | for a living room]
      styles:
        - [헤파 공기청정기 | HEPA air purifier, 미세먼지와 꽃가루가 늘면 알아서 세게 돕니다. | Speeds up by itself when dust or pollen rises., 169000]
        - [가열식 가습기 | Warm-mist humidifier, 건조한 겨울에 좋고 물통을 통째로 씻을 수 있습니다. | Made for dry winters with a tank that washes whole., 89000]
        - [저소음 제습기 | Quiet dehumidifier, 장마철 눅눅한 방과 빨래를 말려 줍니다. | Dries damp rooms and laundry in the rainy season., 259000]
        - [반려동물 공기청정기 | Air purifier for pets, 고양이 털과 강아지 냄새를 잡습니다. | Catches cat hair and dog smells., 199000]
    plant:
      category: 식물 | Plants
      sizes: [12cm 화분 | 12 cm pot, 18cm 화분 | 18 cm pot]
      styles:
        - [몬스테라 | Monstera, 일주일에 한 번만 물을 주면 되는 초보자용 식물입니다. | A beginner's plant that wants water once a week., 19000]
        - [고무나무 | Rubber plant, 볕이 적은 방에서도 잘 자라 집들이 선물로 좋습니다. | Grows in a dim room and makes a good housewarming gift., 24000]
        - [바질 키우기 세트 | Basil growing kit, 씨앗과 흙이 들어 있고 6주 뒤에 수확합니다. | Seeds and soil for a harvest in six weeks., 9000]

- department: 패션·아웃도어 | Clothes and outdoors
  letter: F
  brands: [산들 | Sandeul, 오솔 | Osol, 너울 | Neoul, 바람재 | Baramjae]
  colors: [navy, olive, coral, mustard, charcoal, sky]
  kinds:
    backpack:
      category: 가방 | Bags
      sizes: [18L | 18 L, 24L | 24 L, 32L | 32 L]
      styles:
        - [출퇴근 노트북 백팩 | Commuter laptop backpack, 푹신한 수납칸이 컴퓨터를 비와 충격에서 지킵니다. | A padded sleeve guards your computer from rain and knocks., 79000]
        - [등산 배낭 | Hiking backpack, 등판에 바람이 통하고 레인 커버가 들어 있습니다. | A ventilated back and a rain cover in the pocket., 109000]
        - [접이식 여행 가방 | Packable travel bag, 접으면 주먹만 해집니다. | Folds to the size of a fist., 29000]
    shoe:
      category: 신발 | Shoes
      sizes: [여성용 | women's, 남성용 | men's]
      styles:
        - [쿠션 러닝화 | Cushioned running shoes, 무릎에 가는 충격을 줄여 첫 마라톤에 알맞습니다. | Kind to the knees on a first marathon., 119000]
        - [방수 등산화 | Waterproof hiking shoes, 젖은 바위에서도 미끄러지지 않습니다. | They grip on wet rock., 159000]
        - [캔버스 운동화 | Canvas sneakers, 어디에나 어울리고 세탁기에 빨 수 있습니다. | They go with anything and into the washing machine., 49000]
        - [발볼 넓은 워킹화 | Wide walking shoes, 하루 종일 서 있어도 발이 편합니다. | Comfortable after a whole day on your feet., 89000]
    jacket:
      category: 겉옷 | Jackets
      sizes: [여성용 | women's, 남성용 | men's]
      styles:
        - [경량 패딩 재킷 | Light down jacket, 영하의 아침에도 따뜻하고 작게 접힙니다. | Warm on a freezing morning and packs small., 129000]
        - [방수 바람막이 | Waterproof windbreaker, 비는 막고 땀은 내보냅니다. | Keeps rain out and lets sweat go., 99000]
        - [플리스 집업 | Fleece zip jacket, 재활용 페트병으로 만든 포근한 원단입니다. | Soft cloth made from recycled bottles., 59000]
        - [왁스 코튼 재킷 | Waxed cotton jacket, 입을수록 멋이 드는 가을 외투입니다. | An autumn coat that improves with wear., 189000]
    tent:
      category: 캠핑 | Camping
      sizes: [2인용 | sleeps 2, 3인용 | sleeps 3, 4인용 | sleeps 4]
      styles:
        - [백패킹 텐트 | Backpacking tent, 혼자서 5분이면 치고 배낭에 쏙 들어갑니다. | One person pitches it in five minutes., 259000]
        - [원터치 그늘막 텐트 | Pop-up shade tent, 던지면 펴져서 강변 소풍에 좋습니다. | Opens with a throw for a riverside picnic., 59000]
        - [사계절 돔 텐트 | Four-season dome tent, 눈과 강풍을 견디는 겨울 캠핑용입니다. | Stands up to snow and gales., 429000]
    umbrella:
      category: 우산 | Umbrellas
      sizes: [접이식 | folding, 장우산 | full length]
      styles:
        - [튼튼한 자동 우산 | Windproof automatic umbrella, 태풍에 뒤집혀도 살이 부러지지 않습니다. | The ribs spring back after a gust., 25000]
        - [자외선 차단 양산 | UV-blocking parasol, 한여름 햇볕과 소나기를 모두 막습니다. | Blocks both summer sun and sudden showers., 29000]
        - [초경량 카본 우산 | Ultralight carbon umbrella, 가방에 넣은 것을 잊을 만큼 가볍습니다. | So light that you forget it is in your bag., 34000]

- department: 문구 | Stationery
  letter: S
  brands: [글벗 | Geulbeot, 사각사각 | Sagak, 먹빛 | Meokbit]
  colors: [navy, coral, mustard, olive, sky]
  kinds:
    journal:
      category: 공책 | Paper
      sizes: [A6 | A6, A5 | A5, B5 | B5]
      styles:
        - [도트 공책 | Dotted journal, 180도로 펼쳐지고 잉크가 뒷면에 비치지 않습니다. | Lies flat and ink never shows through., 8000]
        - [주간 다이어리 | Weekly planner, 날짜가 비어 있어 언제든 시작할 수 있습니다. | Undated so that you can start any week., 13000]
        - [수채화 스케치북 | Watercolour sketchbook, 물을 많이 써도 울지 않는 300g 면 종이입니다. | Cotton paper of 300 gsm that stays flat when wet., 15000]
    pen:
      category: 필기구 | Pens
      sizes: [가는 촉 | fine, 중간 촉 | medium]
      styles:
        - [입문용 만년필 | Starter fountain pen, 잉크 카트리지 여섯 개와 선물 상자가 함께 갑니다. | Comes in a gift box with six ink cartridges., 32000]
        - [빨리 마르는 젤 펜 | Quick-drying gel pen, 왼손으로 써도 번지지 않습니다. | No smudges for left-handed writers., 3000]
        - [캘리그래피 붓펜 | Calligraphy brush pen, 먹을 갈지 않고 붓글씨를 씁니다. | Brush lettering with no ink to grind., 6000]
