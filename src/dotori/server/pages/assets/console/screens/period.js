// The analytics of a period that the reader chooses.

import { fill, h } from "../../dom.js";
import { address, remember, route } from "../address.js";
import { counted, say } from "../language.js";
import { segments, select } from "../parts/controls.js";
import { badge, faint, toolbar } from "../parts/layout.js";
import { region } from "../parts/region.js";

const PERIODS = [
  ["1", say("24 hours", "24시간")],
  ["7", say("7 days", "7일")],
  ["30", say("30 days", "30일")],
  ["90", say("90 days", "90일")],
];

const TRAFFIC = [
  ["all", say("All traffic", "전체 트래픽")],
  ["real", say("Real traffic", "실제 트래픽")],
  ["simulated", say("Simulated traffic", "모의 트래픽")],
];

/** A toolbar, and under it `draw(analytics)`. */
export function overPeriod({ api }, { days = "30", traffic = "all" }, draw, remark) {
  const state = { days, traffic };
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const simulated = h("span");
  const figures = region(
    (options) => {
      const period = route`days=${state.days}&interval=${state.days === "1" ? "hour" : "day"}`;
      return api.get(
        `analytics?${period}&` + route`traffic=${state.traffic}&timezone=${zone}`,
        options,
      );
    },
    (analytics) => {
      const count = counted(
        analytics.simulated,
        ["simulated search", "simulated searches"],
        "모의 검색 #회 포함",
      );
      fill(simulated, analytics.simulated > 0 && state.traffic !== "real" && badge(count));
      return draw(analytics);
    },
  );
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
    figures,
  ];
}

export const queryColumn = [
  say("Query", "검색어"),
  ({ query }) => h("a", { href: address("playground", { q: query }) }, query),
];
