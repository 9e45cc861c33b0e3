// A period's searches, as four charts and two lists of queries.

import { h } from "../../../dom.js";
import { legend } from "../../charts/plot.js";
import { timeline } from "../../charts/timeline.js";
import { clock, day, milliseconds, percent, say, whole } from "../../language.js";
import { card, columns, empty, link, table } from "../../parts/layout.js";
import { queryColumn } from "../period.js";

export function traffic({ totals, series, interval, top_queries, no_results }) {
  if (!totals.searches) {
    const advice = say(
      "They are counted a moment after they are made.",
      "검색이 들어오면 곧바로 집계됩니다.",
    );
    return card(
      null,
      empty(say("No searches in this period", "이 기간에는 검색이 없습니다"), advice),
    );
  }
  const times = series.map(({ start }) => (interval === "hour" ? clock : day)(start));
  const chart = (title, format, colour, lines, asBars) => {
    const drawn = Object.entries(lines).map(([field, name], number) => ({
      name: name ?? title,
      values: series.map((figures) => figures[field]),
      colour: colour + number,
    }));
    const total = h("p", { class: "total" }, format(totals[Object.keys(lines)[0]]));
    const tools = drawn.length > 1 && legend(drawn.map(({ name, colour }) => [name, colour]));
    return card(
      title,
      [total, timeline({ title, times, series: drawn, format, asBars, height: 130 })],
      { tools },
    );
  };
  const searches = [say("Searches", "검색 수"), (row) => whole(row.searches), "number"];
  const clickRate = [say("Click rate", "클릭률"), (row) => percent(row.click_rate), "number"];
  const mend = link(say("Mend them", "고치러 가기"), "failed");
  return [
    columns(
      chart(searches[0], whole, 0, { searches: null }, true),
      chart(clickRate[0], percent, 2, { click_rate: null }),
    ),
    columns(
      chart(say("No-result rate", "결과 없음 비율"), percent, 4, { no_result_rate: null }),
      chart(say("Latency", "응답 시간"), milliseconds, 0, {
        latency_p50: say("Median", "중앙값"),
        latency_p95: say("95th percentile", "95 백분위수"),
      }),
    ),
    columns(
      card(
        say("Top queries", "인기 검색어"),
        table([queryColumn, searches, clickRate], top_queries.slice(0, 6)),
      ),
      card(
        say("Found nothing", "결과 없는 검색어"),
        no_results.length
          ? table([queryColumn, searches], no_results.slice(0, 6))
          : empty(say("Every search found something", "모든 검색에 결과가 있었습니다")),
        { tools: no_results.length > 0 && mend },
      ),
    ),
  ];
}
