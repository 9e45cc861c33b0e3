// The editor of rules, which pin, boost, bury and hide documents.

import { h } from "../../dom.js";
import { remember } from "../address.js";
import { between, decimal, say, whole } from "../language.js";
import { action, editOrRemove, formDialog } from "../parts/actions.js";
import { badge, card, chip, empty, faint, row, table } from "../parts/layout.js";
import { region } from "../parts/region.js";
import { ACTIONS, SURFACES, ruleFields, ruleOf } from "./rules/fields.js";

const NAMED = 3;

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

    const edit = (name, rule) => {
      const save = async (typed) =>
        put(name ?? unused(typed.get("name").trim(), await read()), ruleOf(typed));
      const fields = ruleFields(workspace, name, rule);
      return formDialog(name ?? say("New rule", "새 규칙"), fields, save, { class: "form rule" });
    };
    const create = (query = []) =>
      edit(null, { action: "pin", ids: [], positions: [], factor: 2, query });
    const tools = ([name, rule]) =>
      editOrRemove(name, {
        edit: () => edit(name, rule),
        remove: () => put(name, null),
        restore: () => put(name, rule),
      });
    const none = empty(
      say("No rules yet", "아직 규칙이 없습니다"),
      say(
        "A rule can pin a launch to the top, or bury what is sold out.",
        "신상품을 맨 위에 고정하거나 품절 상품을 뒤로 보낼 수 있습니다.",
      ),
    );
    const load = async (options) => {
      const rules = Object.entries(await read(options));
      const ids = rules.flatMap(([, rule]) => rule.ids.slice(0, NAMED));
      return [rules, await workspace.readings(ids)];
    };
    const list = region(load, ([rules, readings]) =>
      rules.length ? table(columnsOf(readings, tools), rules) : none,
    );
    if (add) create([add]).then(() => remember({ add: null }));
    const adder = action(say("New rule", "새 규칙"), () => create(), { class: "primary" });
    return card(say("In use", "사용 중"), list, { tools: adder });
  },
};

function unused(name, rules) {
  if (!Object.hasOwn(rules, name)) return name;
  throw new Error(say("A rule has that name already.", "같은 이름의 규칙이 이미 있습니다."));
}

const columnsOf = (readings, tools) => [
  [say("Name", "이름"), ([name]) => h("b", {}, name)],
  [say("Action", "동작"), ([, rule]) => row(badge(ACTIONS[rule.action]), faint(strengthOf(rule)))],
  [say("Documents", "문서"), ([, rule]) => documentsOf(rule, readings)],
  [say("When", "조건"), ([, rule]) => conditionsOf(rule)],
  ["", tools, "tools"],
];

function documentsOf({ ids, filter }, readings) {
  if (filter) return h("code", {}, filter);
  const names = ids.slice(0, NAMED).map((id) => h("p", {}, readings.get(id)?.name, " ", faint(id)));
  return [names, ids.length > NAMED && faint(`+ ${whole(ids.length - NAMED)}`)];
}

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
