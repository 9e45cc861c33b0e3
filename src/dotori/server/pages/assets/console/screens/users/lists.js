// A user's two lists: what they did, and what they are recommended.

import { h } from "../../../dom.js";
import { remember } from "../../address.js";
import { counted, moment, named, say } from "../../language.js";
import { select } from "../../parts/controls.js";
import { badge, card, empty, faint } from "../../parts/layout.js";
import { region } from "../../parts/region.js";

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

export async function historyOf(workspace, { events }) {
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

export function recommendationsFor(workspace, user, strategies, strategy = "default") {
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
