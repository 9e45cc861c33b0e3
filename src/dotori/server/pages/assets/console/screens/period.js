// The analytics of a period that the reader chooses.

import { fill } from "../../dom.js";
import { remember, route, showAgain } from "../address.js";
import { counted, say } from "../language.js";
import { gravely } from "../parts/actions.js";
import { segments, select } from "../parts/controls.js";
import { badge, faint, link, row, toolbar } from "../parts/layout.js";
import { region, reloadOnReturn } from "../parts/region.js";

const PERIODS = [
  ["1", say("Today", "오늘")],
  ["7", say("7 days", "7일")],
  ["30", say("30 days", "30일")],
  ["90", say("90 days", "90일")],
];

const TRAFFIC = [
  ["all", say("All traffic", "전체 트래픽")],
  ["real", say("Real traffic", "실제 트래픽")],
  ["simulated", say("Simulated traffic", "모의 트래픽")],
];

/** A toolbar, and a region with `draw(analytics)`. */
export function overPeriod({ api }, { days = "30", traffic = "all" }, draw, remark) {
  const state = { days, traffic };
  const simulated = row();
  const load = (options) => {
    const { days, traffic } = state;
    const [interval, { timeZone }] = [
      days === "1" ? "hour" : "day",
      Intl.DateTimeFormat().resolvedOptions(),
    ];
    return api.get(
      route`analytics?days=${days}&interval=${interval}&traffic=${traffic}&timezone=${timeZone}`,
      options,
    );
  };
  const figures = region(load, (analytics) => {
    fill(simulated, state.traffic !== "real" && simulatedNote(api, analytics.simulated));
    return draw(analytics);
  });
  const set = (name) => (value) => {
    remember(Object.assign(state, { [name]: value }));
    figures.reload();
  };
  return [
    toolbar(
      segments(say("Period", "기간"), PERIODS, days, set("days")),
      select(TRAFFIC, traffic, set("traffic"), { "aria-label": say("Traffic", "트래픽") }),
      simulated,
      remark && faint(remark),
    ),
    reloadOnReturn(figures),
  ];
}

function simulatedNote(api, count) {
  const question = say("Erase all simulated traffic?", "모의 트래픽을 모두 지울까요?");
  const consequence = say(
    "Real searches and events stay.",
    "실제 검색과 이벤트는 그대로 남습니다.",
  );
  const erase = () => api.send("DELETE", "simulation").then(showAgain);
  const eraser = gravely(say("Erase", "지우기"), { question, consequence }, erase, {
    class: "plain",
  });
  const text = counted(count, ["simulated search", "simulated searches"], "모의 검색 #회 포함");
  return count > 0 && [badge(text), eraser];
}

export const queryColumn = [
  say("Query", "검색어"),
  ({ query }) => link(query, "playground", { q: query }),
];
