// One user's history, beside what they are recommended and why.

import { h } from "../../dom.js";
import { address, go, remember, route } from "../address.js";
import { counted, moment, named, say, whole } from "../language.js";
import { action, form, input, select } from "../parts/controls.js";
import { badge, card, columns, empty, faint, table, toolbar } from "../parts/layout.js";
import { confirmed, download, toast } from "../parts/overlays.js";
import { region } from "../parts/region.js";

const SHOWN = 30;

const EVENTS = named({
  view: say("Viewed", "조회"),
  click: say("Clicked", "클릭"),
  cart: say("In the cart", "장바구니"),
  purchase: say("Bought", "구매"),
  rate: say("Rated", "평가"),
  dislike: say("Disliked", "싫어요"),
  return: say("Returned", "반품"),
});

const REASONS = named({
  bought: say("Because they bought", "구매한 항목 기반"),
  rated: say("Because they rated", "평가한 항목 기반"),
  carted: say("Because of their cart", "장바구니 기반"),
  viewed: say("Because they viewed", "조회한 항목 기반"),
  taste: say("From their whole history", "전체 이력 기반"),
  trending: say("Trending", "요즘 인기"),
  popular: say("Popular", "인기"),
  context: say("Popular in their context", "같은 상황에서 인기"),
  top_rated: say("Top rated", "높은 평점"),
  newest: say("New", "최신"),
  explore: say("A new item, on trial", "새 항목 시험 노출"),
  pinned: say("Pinned by a rule", "규칙으로 고정"),
  sponsored: say("Sponsored", "광고"),
});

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
    const [stored, strategies] = await Promise.all(
      [route`users/${user}`, "strategies"].map((path) => workspace.api.get(path)),
    );
    return [
      toolbar(
        h("a", { href: address("users") }, say("← Recent users", "← 최근 사용자")),
        finder,
        dataTools(workspace, stored),
      ),
      columns(
        await history(workspace, stored),
        recommendations(workspace, user, strategies.recommend, strategy),
      ),
    ];
  },
};

function activeUsers({ users }) {
  const columns = [
    [say("User", "사용자"), ({ user }) => h("a", { href: address("users", { user }) }, user)],
    [say("Recent events", "최근 이벤트"), ({ events }) => whole(events), "number"],
    [say("Last seen", "마지막 활동"), ({ last_seen }) => moment(last_seen), "number"],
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
  const erase = async () => {
    const question = say(`Erase “${stored.user}”?`, `“${stored.user}” 사용자를 삭제할까요?`);
    const consequence = say(
      "Their events and requests are removed for good.",
      "이 사용자의 이벤트와 요청 기록이 영구히 삭제됩니다.",
    );
    if (!(await confirmed(question, consequence, say("Erase", "삭제")))) return;
    await api.send("DELETE", route`users/${stored.user}`);
    toast(say("Erased", "삭제했습니다"));
    go("users");
  };
  const save = () => download("user.json", JSON.stringify(stored, null, 2));
  return h(
    "div",
    { class: "row apart" },
    action(say("Export", "내보내기"), save),
    action(say("Erase", "삭제"), erase),
  );
}

async function history(workspace, { events }) {
  const latest = events
    .toSorted((a, b) => (a.timestamp ?? 0) - (b.timestamp ?? 0))
    .slice(-SHOWN)
    .reverse();
  const readings = await workspace.readings(latest.map(({ item }) => item));
  const line = ({ item, type, timestamp, rating }) =>
    h(
      "li",
      {},
      workspace.item(item, readings.get(item), timestamp ? moment(timestamp) : item),
      badge(rating == null ? EVENTS(type) : `★ ${rating}`, type === "purchase" ? "good" : ""),
    );
  const none = empty(
    say("No events", "이벤트가 없습니다"),
    say("They get what any newcomer gets.", "처음 온 사람과 같은 추천을 받습니다."),
  );
  const tools = faint(counted(events.length, "event", "이벤트 #건"));
  return card(
    say("History", "이력"),
    events.length ? h("ol", { class: "items" }, latest.map(line)) : none,
    { tools },
  );
}

function recommendations(workspace, user, strategies, strategy = "default") {
  const load = async (options) => {
    // Looking is no request of the user's, and must not put them into an experiment.
    const { hits } = await workspace.api.post("recommend", { user, strategy, log: false }, options);
    return [hits, await workspace.readings(hits.flatMap((hit) => hit.reason_item?.id ?? []))];
  };
  const draw = ([hits, causes]) => {
    const reason = ({ reason_kind, reason_item }) =>
      [REASONS(reason_kind), reason_item && (causes.get(reason_item.id)?.name ?? reason_item.id)]
        .filter(Boolean)
        .join(": ");
    const lines = hits.map((hit) =>
      h("li", {}, workspace.item(hit.id, workspace.reading(hit), reason(hit))),
    );
    return hits.length
      ? h("ol", { class: "items" }, lines)
      : empty(say("Nothing to recommend", "추천할 항목이 없습니다"));
  };
  const list = region(load, draw);
  const choose = (chosen) => {
    remember({ strategy: (strategy = chosen) });
    list.reload();
  };
  const tools = select(strategies, strategy, choose, { "aria-label": say("Strategy", "전략") });
  return card(say("Recommended", "추천"), list, { tools });
}
