// The editor of rules, which pin, boost, bury and hide documents.

import { h } from "../../dom.js";
import { between, decimal, named, say } from "../language.js";
import {
  action,
  form,
  input,
  labelled,
  listed,
  numberInput,
  segments,
  select,
} from "../parts/controls.js";
import { badge, card, chip, columns, empty, faint, row, table } from "../parts/layout.js";
import { cancel, dialog, toast } from "../parts/overlays.js";
import { region } from "../parts/region.js";

const ACTIONS = {
  pin: say("Pin", "고정"),
  sponsor: say("Sponsor", "광고"),
  boost: say("Boost", "올리기"),
  bury: say("Bury", "내리기"),
  hide: say("Hide", "숨기기"),
};

const SURFACES = {
  "": say("Search and recommendations", "검색과 추천"),
  search: say("Search only", "검색만"),
  recommend: say("Recommendations only", "추천만"),
};

export const rules = {
  id: "rules",
  title: say("Rules", "규칙"),
  purpose: say(
    "Pin, boost, bury or hide documents, always or for some queries.",
    "문서를 항상, 또는 특정 검색어에서 고정하거나 올리고 내리고 숨깁니다.",
  ),
  icon: "M7 3h6l-1 5 3 4H5l3-4zM10 12v5",

  show(workspace, { add }) {
    const read = async (options) => (await workspace.api.get("settings", options)).rules;
    const put = (name, rule) => workspace.configure({ rules: { [name]: rule } }).then(list.reload);

    const edit = (name, rule) =>
      dialog(name ?? say("New rule", "새 규칙"), (close) => {
        const save = async (typed) => {
          const given = name ?? typed.get("name").trim();
          if (!name && Object.hasOwn(await read(), given)) {
            throw new Error(
              say("A rule has that name already.", "같은 이름의 규칙이 이미 있습니다."),
            );
          }
          close(await put(given, ruleOf(typed)));
        };
        return form(fields(name, rule), save, { beside: cancel(close), class: "form rule" });
      });
    const create = (query = []) =>
      edit(null, { action: "pin", ids: [], positions: [], factor: 2, query });
    const remove = async ([name, rule]) => {
      await put(name, null);
      const link = action(say("Undo", "되돌리기"), () => put(name, rule), { class: "plain" });
      toast(say(`Removed: ${name}`, `삭제했습니다: ${name}`), { link });
    };
    const tools = (entry) =>
      row(
        action(say("Edit", "수정"), () => edit(...entry), { class: "plain" }),
        action(say("Remove", "삭제"), () => remove(entry), { class: "plain" }),
      );
    const none = empty(
      say("No rules yet", "아직 규칙이 없습니다"),
      say(
        "A rule can pin a launch to the top, or bury what is sold out.",
        "신상품을 맨 위에 고정하거나 품절 상품을 뒤로 보낼 수 있습니다.",
      ),
    );
    const list = region(read, (rules) =>
      Object.keys(rules).length
        ? table([...COLUMNS, ["", tools, "tools"]], Object.entries(rules))
        : none,
    );
    if (add) create([add]);
    const adder = action(say("New rule", "새 규칙"), () => create(), { class: "primary" });
    return card(say("In use", "사용 중"), list, { tools: adder });
  },
};

const COLUMNS = [
  [say("Name", "이름"), ([name]) => h("b", {}, name)],
  [
    say("Action", "동작"),
    ([, rule]) => row(badge(named(ACTIONS)(rule.action)), faint(strengthOf(rule))),
  ],
  [
    say("Documents", "문서"),
    ([, { ids, filter }]) => (filter ? h("code", {}, filter) : ids.join(", ")),
  ],
  [say("When", "조건"), ([, rule]) => conditionsOf(rule)],
];

const strengthOf = ({ action, factor, positions }) =>
  action === "boost"
    ? `× ${decimal(factor)}`
    : positions.map((position) => `#${position}`).join(" ");

function conditionsOf({ query, when_filter, start, end, only }) {
  const conditions = [
    ...query.map((phrase) => chip(phrase)),
    when_filter && h("code", {}, when_filter),
    (start || end) && faint(between(start ?? "…", end ?? "…")),
    only && faint(SURFACES[only]),
  ].filter(Boolean);
  return conditions.length ? row(conditions) : say("Always", "항상");
}

function fields(name, rule) {
  const lines = (name, values) => h("textarea", { name, rows: 2 }, values.join("\n"));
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
      labelled(say("Document ids", "문서 ID"), lines("ids", rule.ids), onePerLine),
      labelled(
        say("Or a filter", "또는 필터"),
        input("filter", rule.filter, { placeholder: "in_stock = false" }),
      ),
    ),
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
function ruleOf(typed) {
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
