// One kind of model: its kept versions, and a report.

import { h } from "../../../dom.js";
import { moment, say } from "../../language.js";
import { gravely } from "../../parts/actions.js";
import { badge, card, link, row, table } from "../../parts/layout.js";
import { rankerReport, rankerSummary } from "./ranker.js";
import { recommenderReport, recommenderSummary } from "./recommender.js";

const KINDS = {
  ranker: {
    title: say("Search ranker", "검색 순위 모델"),
    surface: "search",
    summary: rankerSummary,
    report: rankerReport,
  },
  recommender: {
    title: say("Recommenders", "추천 모델"),
    surface: "recommend",
    summary: recommenderSummary,
    report: recommenderReport,
  },
};

const ROLLBACK = {
  question: say("Discard the live version?", "사용 중인 버전을 폐기할까요?"),
  consequence: say("What served before it serves again.", "그 이전 상태로 돌아갑니다."),
};

/** The report is of the version that the address names, or else of the last attempt. */
export function modelCard(kind, versions, attempt, context) {
  const { title, report } = KINDS[kind];
  const asked = versions.find(({ version }) => String(version) === context.parameters[kind]);
  const shown = asked?.report ?? (attempt && !attempt.version ? attempt : versions[0]?.report);
  if (!shown && !versions.length) return null;
  const heading = shown?.version
    ? say(`Report of v${shown.version}`, `v${shown.version} 보고서`)
    : say("The last attempt", "마지막 학습 시도");
  return card(title, [
    versions.length > 0 && versionTable(kind, versions, context),
    shown && [h("h3", {}, heading), report(shown)],
  ]);
}

function versionTable(kind, versions, { api, parameters, changed, isOff }) {
  const { summary, surface } = KINDS[kind];
  const state = isOff ? badge(say("Turned off", "꺼짐")) : badge(say("Live", "사용 중"), "good");
  const name = ({ version, live }) =>
    row(link(`v${version}`, "models", { ...parameters, [kind]: version }), live && state);
  const rollBack = () => api.post(`rollback?model=${kind}`).then(changed);
  // Search can go back to having no ranker.
  const hasEarlier = kind === "ranker" || versions.length > 1;
  const tools = row(
    link(say("Test it", "실험하기"), "experiments", { plan: surface }),
    hasEarlier && gravely(say("Roll back", "되돌리기"), ROLLBACK, rollBack, { class: "plain" }),
  );
  const columns = [
    [say("Version", "버전"), name],
    [say("Promoted", "적용"), ({ promoted_at }) => moment(promoted_at)],
    [say("Validation", "검증 결과"), ({ report }) => report && summary(report)],
    ["", ({ live }) => live && tools, "tools"],
  ];
  return table(columns, versions);
}
