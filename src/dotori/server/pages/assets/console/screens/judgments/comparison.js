// Two strategies on one judgment set: their means, the test, and each query.

import { h } from "../../../dom.js";
import { chance, counted, gain, say, score, whole } from "../../language.js";
import { badge, card, figures, link, meter, row, table } from "../../parts/layout.js";

const METRIC = "ndcg@10";
const SHOWN = 200;

export function comparison({ strategies }, judged, state) {
  const [a, b] = [strategies[state.a], strategies[state.b]];
  const test = b.against_baseline[METRIC];
  const rows = judged
    .map(([query, grades], number) => ({
      query,
      grades,
      a: a.per_query[number][METRIC],
      b: b.per_query[number][METRIC],
    }))
    .sort((one, other) => Math.abs(other.b - other.a) - Math.abs(one.b - one.a));
  const summary = figures([
    [`A · ${state.a}`, score(a.metrics[METRIC])],
    [`B · ${state.b}`, score(b.metrics[METRIC])],
    test && [say("B less A", "차이 (B − A)"), row(gain(test.difference), significance(test))],
    test && [say("B wins : loses", "B의 승 : 패"), `${whole(test.wins)} : ${whole(test.losses)}`],
  ]);
  const columns = [
    [say("Query", "검색어"), ({ query }) => link(query, "playground", { ...state, q: query })],
    [say("Graded", "평가 수"), ({ grades }) => whole(Object.keys(grades).length), "number"],
    ["A", ({ a }) => [meter(a), score(a)], "number"],
    ["B", ({ b }) => [meter(b), score(b)], "number"],
    [
      "B − A",
      ({ a, b }) => h("span", { class: b > a ? "up" : b < a && "down" }, gain(b - a)),
      "number",
    ],
  ];
  const note = say(
    `The greatest differences first, up to ${SHOWN}.`,
    `차이가 큰 순서로 ${SHOWN}개까지 표시합니다.`,
  );
  return [
    card("nDCG@10", summary, { note: counted(judged.length, ["query", "queries"], "검색어 #개") }),
    card(say("By query", "검색어별"), table(columns, rows.slice(0, SHOWN)), { note }),
  ];
}

const significance = ({ p_value, difference }) =>
  badge(chance(p_value), p_value >= 0.05 ? "" : difference > 0 ? "good" : "bad");
