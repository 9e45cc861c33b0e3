// How search is doing, and what the server is working on.

import { h } from "../../dom.js";
import { address } from "../address.js";
import { legend } from "../charts/plot.js";
import { timeline } from "../charts/timeline.js";
import { clock, counted, day, language, milliseconds, percent, say, whole } from "../language.js";
import { card, columns, empty, table } from "../parts/layout.js";
import { recentWork } from "./data/tasks.js";
import { sources } from "./data/sources.js";
import { overPeriod, queryColumn } from "./period.js";

export const overview = {
  id: "overview",
  title: say("Overview", "개요"),
  purpose: say(
    "What people search for, and whether they find it.",
    "사람들이 무엇을 검색하고, 잘 찾는지 봅니다.",
  ),
  icon: "M3 17V9M8 17V3M13 17v-6M18 17V6",

  async show(workspace, parameters) {
    const { documents } = await workspace.api.get(workspace.api.base.slice(0, -1));
    return documents ? filled(workspace, parameters, documents) : firstSteps(workspace);
  },
};

const filled = (workspace, parameters, documents) => [
  loop(workspace),
  overPeriod(workspace, parameters, traffic, counted(documents, "document", "문서 #개")),
  recentWork(workspace),
];

/** When the first documents are in, the overview proper takes its place. */
function firstSteps(workspace) {
  const work = recentWork(workspace, () => dispatchEvent(new HashChangeEvent("hashchange")));
  const advice = say(
    "Give it a file, or a site to read.",
    "파일을 올리거나 사이트를 수집해 보세요.",
  );
  return [
    empty(say("This collection is empty", "컬렉션이 비어 있습니다"), advice),
    sources(workspace, work.reload),
    work,
  ];
}

function loop({ api }) {
  const steps = [
    [
      `${api.base}page?lang=${language}`,
      say("Search and click", "검색하고 클릭"),
      say("As a visitor would", "방문자처럼 써 보기"),
    ],
    [
      address("failed"),
      say("Mend what failed", "실패 고치기"),
      say("Accept synonyms", "동의어 제안 수락"),
    ],
    [address("models"), say("Train", "학습"), say("Learn from the clicks", "클릭으로 순위 학습")],
    [
      address("experiments"),
      say("Test and ship", "실험하고 배포"),
      say("Keep what wins", "이긴 쪽을 적용"),
    ],
  ];
  const step = ([href, name, gist], number) =>
    h(
      "li",
      {},
      h("a", { href, target: !number && "_blank" }, h("b", {}, name), h("small", {}, gist)),
    );
  return h(
    "ol",
    { class: "loop", "aria-label": say("How search gets better", "검색 개선 순서") },
    steps.map(step),
  );
}

function traffic({ totals, series, interval, top_queries, no_results }) {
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
  const mend = h("a", { href: address("failed") }, say("Mend them", "고치러 가기"));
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
