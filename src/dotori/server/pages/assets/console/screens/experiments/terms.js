// The words and formats that the screens of experiments share.

import { decimal, milliseconds, percent, say } from "../../language.js";
import { badge } from "../../parts/layout.js";

const SECONDS_PER_DAY = 86_400;

export const METRICS = {
  click_rate: { name: say("Click rate", "클릭률"), format: percent, isShare: true },
  conversion: { name: say("Conversion", "구매 전환율"), format: percent, isShare: true },
  revenue: { name: say("Revenue per user", "사용자당 매출"), format: decimal },
  dwell_time: { name: say("Dwell time", "체류 시간"), format: decimal },
  return_visits: { name: say("Return visits", "재방문"), format: decimal },
  no_result_rate: { name: say("No-result rate", "결과 없음 비율"), format: percent, isShare: true },
  latency: { name: say("Latency", "응답 시간"), format: milliseconds },
  click_share: { name: say("Share of clicks", "클릭 점유율"), format: percent, isShare: true },
};

export const SURFACES = {
  search: say("Search", "검색"),
  recommend: say("Recommendations", "추천"),
};

export const DESIGNS = {
  split: say("A/B test", "A/B 테스트"),
  interleave: say("Interleaving", "인터리빙"),
};

export const endOf = ({ started_at, stopped_at, plan }) =>
  Math.min(stopped_at ?? Infinity, started_at + plan.days * SECONDS_PER_DAY);

export const isRunning = (experiment) =>
  !experiment.stopped_at && Date.now() / 1_000 < endOf(experiment);

export function stateOf(experiment) {
  if (experiment.shipped)
    return badge(say(`Shipped ${experiment.shipped}`, `${experiment.shipped} 배포됨`), "good");
  return isRunning(experiment)
    ? badge(say("Running", "진행 중"), "busy")
    : badge(say("Ended", "종료"));
}
