// The two ways to add documents: a file, or a site.

import { fill, h } from "../../../dom.js";
import { route } from "../../address.js";
import { say } from "../../language.js";
import { form } from "../../parts/actions.js";
import { input, labelled, numberInput, select } from "../../parts/controls.js";
import { card, columns, faint } from "../../parts/layout.js";
import { toast } from "../../parts/overlays.js";

const REPEATS = [
  ["", say("Once", "한 번만")],
  ["1h", say("Every hour", "매시간")],
  ["1d", say("Every day", "매일")],
  ["7d", say("Every week", "매주")],
];

/** `queued` is given each task or schedule that has been accepted. */
export function sources({ api }, queued) {
  const queue = (submit) => async (typed, element) => {
    const task = await submit(typed);
    element.reset();
    toast(say("Queued", "작업을 등록했습니다"));
    await queued(task);
  };
  const upload = (typed) => {
    const [file, id] = [typed.get("file"), typed.get("id_field").trim()];
    return api.post(route`uploads?filename=${file.name}` + (id && route`&id_field=${id}`), file);
  };
  const crawl = (typed) => {
    const task = {
      kind: "crawl",
      options: { urls: [typed.get("url")], max_pages: Number(typed.get("pages")) },
    };
    const every = typed.get("every");
    return every ? api.post("schedules", { ...task, every }) : api.post("tasks", task);
  };
  const idField = labelled(
    say("The column of ids", "ID 열"),
    input("id_field", "", { placeholder: say("Found by itself", "자동으로 찾기") }),
  );
  const site = [
    labelled(
      say("Address", "주소"),
      input("url", "", { type: "url", required: true, placeholder: "https://example.com/docs/" }),
      say(
        "The crawl stays within this folder, and obeys robots.txt.",
        "이 주소의 폴더 안에서만 수집하고 robots.txt를 따릅니다.",
      ),
    ),
    h(
      "div",
      { class: "grid" },
      labelled(
        say("Most pages", "최대 페이지 수"),
        numberInput("pages", 2_000, { min: 1, step: 1, required: true }),
      ),
      labelled(say("Repeat", "반복"), select(REPEATS, "", null, { name: "every" })),
    ),
  ];
  const chooser = fileChooser();
  return columns(
    card(
      say("Upload a file", "파일 올리기"),
      form([chooser, idField], queue(upload), {
        button: say("Upload", "올리기"),
        onreset: chooser.clear,
      }),
    ),
    card(
      say("Crawl a site", "사이트 수집"),
      form(site, queue(crawl), { button: say("Crawl", "수집") }),
    ),
  );
}

/** The input covers the whole box unseen, so a file may be dropped anywhere on it. */
function fileChooser() {
  const name = h("b");
  const show = (file) =>
    fill(
      name,
      file?.name ?? say("Choose a file, or drop it here", "파일을 고르거나 끌어다 놓으세요"),
    );
  const chosen = h("input", {
    type: "file",
    name: "file",
    required: true,
    onchange: () => show(chosen.files[0]),
  });
  const box = h(
    "label",
    { class: "drop" },
    show(),
    faint("CSV, TSV, JSON, JSON Lines, Excel, Parquet"),
    chosen,
  );
  return Object.assign(box, { clear: () => show() });
}
