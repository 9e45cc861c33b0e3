// What a key or a publication allows: shown, and as fields of a form.

import { h } from "../../../dom.js";
import { named, say } from "../../language.js";
import { checkbox, input, labelled, listed } from "../../parts/controls.js";
import { chip, faint, row } from "../../parts/layout.js";

export const PUBLIC_ACTIONS = ["search", "suggest", "recommend", "events"];

export const ACTIONS = {
  search: say("Search", "검색"),
  suggest: say("Suggest", "자동 완성"),
  recommend: say("Recommend", "추천"),
  events: say("Send events", "이벤트 전송"),
  read: say("Read", "읽기"),
  write: say("Write", "쓰기"),
  manage: say("Manage", "관리"),
};

export const scopeOf = ({ actions, filter, fields }) =>
  row(
    actions.map((name) => chip(named(ACTIONS)(name))),
    filter && h("code", {}, filter),
    fields && faint(`${say("Fields", "필드")}: ${fields.join(", ")}`),
  );

export const grantFields = (offered, { actions = PUBLIC_ACTIONS, filter, fields } = {}) => [
  h(
    "fieldset",
    {},
    h("legend", {}, say("Actions", "권한")),
    row(offered.map((name) => checkbox("actions", actions.includes(name), ACTIONS[name], name))),
  ),
  labelled(
    say("Only documents that pass", "이 필터에 맞는 문서만"),
    input("filter", filter, { placeholder: "stock > 0" }),
  ),
  labelled(
    say("Only these fields", "이 필드만"),
    input("fields", fields?.join(", "), { placeholder: "title, price" }),
  ),
];

export function grantOf(typed) {
  const fields = listed(typed.get("fields"));
  return {
    actions: typed.getAll("actions"),
    filter: typed.get("filter").trim() || null,
    fields: fields.length ? fields : null,
  };
}
