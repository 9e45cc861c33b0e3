// A rule as the fields of a form, and back.

import { h } from "../../../dom.js";
import { say } from "../../language.js";
import { action } from "../../parts/actions.js";
import { input, labelled, listed, numberInput, segments, select } from "../../parts/controls.js";
import { columns } from "../../parts/layout.js";
import { region } from "../../parts/region.js";

export const ACTIONS = {
  pin: say("Pin", "고정"),
  sponsor: say("Sponsor", "광고"),
  boost: say("Boost", "올리기"),
  bury: say("Bury", "내리기"),
  hide: say("Hide", "숨기기"),
};

export const SURFACES = {
  "": say("Search and recommendations", "검색과 추천"),
  search: say("Search only", "검색만"),
  recommend: say("Recommendations only", "추천만"),
};

export function ruleFields(workspace, name, rule) {
  const lines = (name, values) => h("textarea", { name, rows: 2 }, values.join("\n"));
  const ids = lines("ids", rule.ids);
  const onePerLine = say("One on each line", "한 줄에 하나씩");
  const matches = [
    ["contains", say("The query holds one", "검색어에 포함")],
    ["exact", say("It is the whole query", "검색어와 일치")],
  ];
  const date = { placeholder: "2030-01-31" };
  return [
    !name && labelled(say("Name", "이름"), input("name", "", { required: true })),
    segments(say("Action", "동작"), Object.entries(ACTIONS), rule.action, null, "action"),
    columns(
      labelled(say("Document ids", "문서 ID"), ids, onePerLine),
      labelled(
        say("Or a filter", "또는 필터"),
        input("filter", rule.filter, { placeholder: "in_stock = false" }),
      ),
    ),
    picker(workspace, ids),
    labelled(
      say("Positions", "위치"),
      input("positions", rule.positions.join(", "), { placeholder: "1, 2" }),
    ),
    labelled(
      say("Multiply scores by", "점수 배율"),
      numberInput("factor", rule.factor, { min: 0 }),
    ),
    h("h3", {}, say("When it acts. Left empty, always.", "적용 조건 (비워 두면 항상)")),
    columns(
      labelled(say("Phrases", "검색어"), lines("query", rule.query), onePerLine),
      labelled(say("Matching", "일치 방식"), select(matches, rule.match, null, { name: "match" })),
      labelled(say("From", "시작"), input("start", rule.start, date)),
      labelled(say("Until", "종료"), input("end", rule.end, date)),
      labelled(
        say("The request's filter", "요청의 필터"),
        input("when_filter", rule.when_filter, { placeholder: "category = 'tents'" }),
      ),
      labelled(
        say("Where", "적용 대상"),
        select(Object.entries(SURFACES), rule.only ?? "", null, { name: "only" }),
      ),
    ),
  ];
}

/** Every key is given, since a merge patch would keep the old value of one that is left out. */
export function ruleOf(typed) {
  const text = (name) => typed.get(name).trim() || null;
  const lines = (name) =>
    typed
      .get(name)
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  const action = text("action");
  return {
    ...Object.fromEntries(
      ["filter", "match", "start", "end", "when_filter", "only"].map((name) => [name, text(name)]),
    ),
    action,
    ids: lines("ids"),
    query: lines("query"),
    positions: ["pin", "sponsor"].includes(action) ? listed(typed.get("positions")) : null,
    factor: action === "boost" ? text("factor") : null,
  };
}

/** Finds documents, and adds the id of the one that is chosen to a box of ids. */
function picker(workspace, ids) {
  const label = say("Find a document to add", "추가할 문서 찾기");
  const box = input(null, "", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    oninput: () => found.reload(),
    onkeydown: (event) => event.key === "Enter" && event.preventDefault(),
  });
  const choose = (id) => {
    ids.value = `${ids.value.trim()}\n${id}`.trim();
    box.value = "";
    box.focus();
    return found.reload();
  };
  const line = (hit) =>
    h(
      "li",
      {},
      workspace.item(hit.id, workspace.reading(hit)),
      action(say("Add", "추가"), () => choose(hit.id)),
    );
  const found = region(
    (options) =>
      box.value.trim() &&
      workspace.api.post(
        "search",
        { query: box.value, prefix: true, limit: 4, log: false },
        options,
      ),
    (results) => (results ? h("ol", { class: "items" }, results.hits.map(line)) : null),
  );
  return [box, found];
}
