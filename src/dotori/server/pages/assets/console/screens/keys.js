// Who may call the API: keys, and the publishing of the search page.

import { fill, h } from "../../dom.js";
import { route } from "../address.js";
import { moment, say } from "../language.js";
import { action, formDialog, gravely } from "../parts/actions.js";
import { input, labelled, segments } from "../parts/controls.js";
import { badge, card, empty, faint, row, table } from "../parts/layout.js";
import { cancel, dialog } from "../parts/overlays.js";
import { region } from "../parts/region.js";
import { ACTIONS, grantFields, grantOf, scopeOf } from "./keys/grants.js";
import { publishing } from "./keys/publishing.js";

const KINDS = { secret: say("Secret", "비밀 키"), public: say("Public", "공개 키") };

export const keys = {
  id: "keys",
  title: say("Keys", "키"),
  purpose: say(
    "Who may use this collection, and how much of it they see.",
    "누가 이 컬렉션을 쓰고 어디까지 볼 수 있는지 정합니다.",
  ),
  icon: "M6.5 17a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM9 11l8-8m-3 3 2.5 2.5",

  show: ({ api }) => [publishing(api), keyList(api)],
};

function keyList(api) {
  const create = async () => {
    const key = await askForKey(api);
    if (key) await Promise.all([list.reload(), reveal(key)]);
  };
  const revoker = ({ id, name }) => {
    const question = say(`Revoke “${name || id}”?`, `“${name || id}” 키를 폐기할까요?`);
    const consequence = say(
      "It stops working at once, and so do its user tokens.",
      "이 키와 이 키로 서명한 사용자 토큰을 즉시 쓸 수 없게 됩니다.",
    );
    const revoke = () => api.send("DELETE", route`keys/${id}`).then(list.reload);
    return gravely(say("Revoke", "폐기"), { question, consequence }, revoke, { class: "plain" });
  };
  const columns = [
    [say("Key", "키"), ({ name, id }) => [h("p", {}, h("b", {}, name)), faint(id)]],
    [say("Kind", "종류"), (key) => badge(key.public ? KINDS.public : KINDS.secret)],
    [say("May", "권한"), scopeOf],
    [say("Created", "만든 날"), ({ created_at }) => moment(created_at)],
    ["", revoker, "tools"],
  ];
  const advice = say(
    "Give each application a key of its own, and keep the admin key to yourself.",
    "애플리케이션마다 키를 따로 만들고, 관리자 키는 공유하지 마세요.",
  );
  const none = empty(say("No keys yet", "아직 키가 없습니다"), advice);
  const list = region(
    (options) => api.get("keys", options),
    ({ keys }) => (keys.length ? table(columns, keys) : none),
  );
  const tools = action(say("New key", "새 키"), create, { class: "primary" });
  return card(say("With a key", "발급한 키"), list, { tools });
}

function askForKey(api) {
  const advice = say(
    "A secret key stays on your backend. A public one is safe in a browser.",
    "비밀 키는 백엔드에만 두세요. 공개 키는 브라우저에 넣어도 됩니다.",
  );
  const fields = [
    labelled(say("What it is for", "용도"), input("name", "", { maxlength: 200 })),
    segments(say("Kind", "종류"), Object.entries(KINDS), "secret", null, "kind"),
    faint(advice),
    grantFields(Object.keys(ACTIONS)),
  ];
  const create = (typed) => {
    const about = { name: typed.get("name"), public: typed.get("kind") === "public" };
    return api.post("keys", { ...about, ...grantOf(typed) });
  };
  return formDialog(say("New key", "새 키"), fields, create, { button: say("Create", "만들기") });
}

function reveal({ key, signing_secret }) {
  const secret = (label, value) => {
    const copier = action(say("Copy", "복사"), async () => {
      await navigator.clipboard.writeText(value);
      fill(copier, say("Copied", "복사됨"));
    });
    const box = input("secret", value, {
      readonly: true,
      onfocus: ({ target }) => target.select(),
    });
    // Browsers have no clipboard for a page on plain HTTP, unless it is local.
    return value && labelled(label, row(box, navigator.clipboard && copier));
  };
  return dialog(say("Copy it now", "지금 복사해 두세요"), (close) => [
    h("p", {}, say("It cannot be shown again.", "다시 표시할 수 없습니다.")),
    secret(say("Key", "키"), key),
    secret(say("Signing secret, for user tokens", "사용자 토큰용 서명 비밀"), signing_secret),
    row(cancel(close, { label: say("Done", "완료") })),
  ]);
}
