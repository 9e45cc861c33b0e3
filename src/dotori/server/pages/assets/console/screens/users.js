// One user's history, beside what they are recommended and why.

import { go, route } from "../address.js";
import { moment, say, whole } from "../language.js";
import { action, form, gravely } from "../parts/actions.js";
import { input } from "../parts/controls.js";
import { apart, card, columns, empty, link, table, toolbar } from "../parts/layout.js";
import { download } from "../parts/overlays.js";
import { historyOf, recommendationsFor } from "./users/lists.js";

export const users = {
  id: "users",
  title: say("Users", "사용자"),
  purpose: say(
    "What one person did, what they are recommended, and why.",
    "한 사람이 무엇을 했고, 무엇을 왜 추천받는지 봅니다.",
  ),
  icon: "M10 10a3.5 3.5 0 1 0 0-7 3.5 3.5 0 0 0 0 7zM3.5 17c1-5.5 12-5.5 13 0",

  async show(workspace, { user, strategy }) {
    const label = say("A user's id", "사용자 ID");
    const box = input("user", user, { required: true, placeholder: label, "aria-label": label });
    const finder = form(box, (typed) => go("users", { user: typed.get("user") }), {
      button: say("Look up", "찾기"),
      class: "row",
    });
    if (!user) return [toolbar(finder), activeUsers(await workspace.api.get("users?limit=50"))];
    const [stored, strategies] = await workspace.api.getAll([route`users/${user}`, "strategies"]);
    return [
      toolbar(
        link(say("← Recent users", "← 최근 사용자"), "users"),
        finder,
        dataTools(workspace, stored),
      ),
      columns(
        await historyOf(workspace, stored),
        recommendationsFor(workspace, user, strategies.recommend, strategy),
      ),
    ];
  },
};

function activeUsers({ users }) {
  const columns = [
    [say("User", "사용자"), ({ user }) => link(user, "users", { user })],
    [say("Recent events", "최근 이벤트"), ({ events }) => whole(events), "number"],
    [say("Last seen", "마지막 활동"), ({ last_seen }) => moment(last_seen), "time"],
  ];
  const none = empty(
    say("No user has done anything yet", "아직 활동한 사용자가 없습니다"),
    say(
      "Send views, clicks and purchases to POST /events, each with its user.",
      "조회, 클릭, 구매를 사용자와 함께 POST /events로 보내세요.",
    ),
  );
  return card(say("Recently active", "최근 활동"), users.length ? table(columns, users) : none);
}

function dataTools({ api }, stored) {
  const question = say(`Erase “${stored.user}”?`, `“${stored.user}” 사용자를 삭제할까요?`);
  const consequence = say(
    "Their events and requests are removed for good.",
    "이 사용자의 이벤트와 요청 기록이 영구히 삭제됩니다.",
  );
  const erase = () => api.send("DELETE", route`users/${stored.user}`).then(() => go("users"));
  const save = () => download("user.json", JSON.stringify(stored, null, 2));
  return apart(
    action(say("Export", "내보내기"), save),
    gravely(say("Erase", "삭제"), { question, consequence }, erase),
  );
}
