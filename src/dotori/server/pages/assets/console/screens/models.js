// Training, its reports, and the versions that it made.

import { h } from "../../dom.js";
import { address } from "../address.js";
import { moment, say } from "../language.js";
import { action } from "../parts/controls.js";
import { badge, card, empty, faint, row, table, toolbar } from "../parts/layout.js";
import { confirmed, toast } from "../parts/overlays.js";
import { region } from "../parts/region.js";
import { isUnfinished, latestTask, statusOf } from "./data/tasks.js";
import { rankerReport, rankerSummary } from "./models/ranker.js";
import { recommenderReport, recommenderSummary } from "./models/recommender.js";

const KINDS = {
  ranker: {
    title: say("Search ranker", "검색 순위 모델"),
    summary: rankerSummary,
    report: rankerReport,
    arm: "ranker",
    surface: "search",
  },
  recommender: {
    title: say("Recommenders", "추천 모델"),
    summary: recommenderSummary,
    report: recommenderReport,
    arm: "model",
    surface: "recommend",
  },
};

export const models = {
  id: "models",
  title: say("Models", "모델"),
  purpose: say(
    "Training learns from clicks and purchases, and promotes only what it has validated.",
    "클릭과 구매로 학습하고, 검증을 통과한 모델만 적용합니다.",
  ),
  icon: "M3 15l4.5-5 3.5 3 6-8M13 5h4v4",

  show({ api }, parameters) {
    // The task is read first, so that the versions are no older than its end.
    const load = async (options) => [
      await latestTask(api, "train", options),
      await api.get("models", options),
    ];
    const train = () => api.post("tasks", { kind: "train" }).then(shown.reload);
    const draw = ([task, versions]) => {
      const isBusy = isUnfinished(task);
      const status = task && h("div", { role: "status" }, statusOf(task));
      const bar = toolbar(
        action(say("Train now", "지금 학습"), train, {
          class: "primary",
          "aria-disabled": isBusy && "true",
        }),
        status,
        task?.finished_at && faint(moment(task.finished_at)),
      );
      const attempts = { ranker: task?.result?.ranker, recommender: task?.result };
      const sections = Object.keys(KINDS).map((kind) =>
        section(api, kind, versions[kind], attempts[kind], parameters, shown.reload),
      );
      const advice = say(
        "Until then, search and recommendations work without models.",
        "그전까지는 모델 없이 검색과 추천이 동작합니다.",
      );
      return [
        bar,
        sections.some(Boolean)
          ? sections
          : card(null, empty(say("Nothing is trained yet", "아직 학습한 모델이 없습니다"), advice)),
      ];
    };
    const shown = region(load, draw, ([task]) => isUnfinished(task));
    return shown;
  },
};

/** It reports on the version that the address names, or else on the last attempt. */
function section(api, kind, versions, attempt, parameters, changed) {
  const { title, summary, report, arm, surface } = KINDS[kind];
  const asked = versions.find(({ version }) => String(version) === parameters[kind]);
  const shown = asked?.report ?? (attempt && !attempt.version ? attempt : versions[0]?.report);
  if (!shown && !versions.length) return null;

  // Before the first ranker there was none, which is version 0.
  const previous =
    versions[1]?.version ?? (kind === "ranker" && versions[0]?.version === 1 ? 0 : null);
  const rollBack = async () => {
    const question = say(
      `Discard version ${versions[0].version}?`,
      `버전 ${versions[0].version}을(를) 폐기할까요?`,
    );
    const consequence = say(
      "What served before it serves again, from the next request.",
      "다음 요청부터 그 이전 상태로 돌아갑니다.",
    );
    if (!(await confirmed(question, consequence, say("Roll back", "되돌리기")))) return;
    await api.post(`rollback?model=${kind}`);
    toast(say("Rolled back", "되돌렸습니다"));
    await changed();
  };
  const tools = ({ live, version }) => {
    const arms = {
      [previous ? `v${previous}` : "none"]: { [arm]: previous },
      [`v${version}`]: { [arm]: version },
    };
    const plan = JSON.stringify({ name: `${kind}-v${version}`, surface, arms });
    const test = h("a", { href: address("experiments", { plan }) }, say("Test it", "실험하기"));
    return (
      live &&
      previous !== null &&
      row(test, action(say("Roll back", "되돌리기"), rollBack, { class: "plain" }))
    );
  };
  const name = ({ version, live }) =>
    row(
      h("a", { href: address("models", { ...parameters, [kind]: version }) }, `v${version}`),
      live && badge(say("Live", "사용 중"), "good"),
    );
  const columns = [
    [say("Version", "버전"), name],
    [say("Promoted", "적용"), ({ promoted_at }) => moment(promoted_at)],
    [say("Validation", "검증 결과"), ({ report }) => report && summary(report)],
    ["", tools, "tools"],
  ];
  const heading = shown?.version
    ? say(`Report of v${shown.version}`, `v${shown.version} 보고서`)
    : say("The last attempt", "마지막 학습 시도");
  return card(title, [
    versions.length > 0 && table(columns, versions),
    shown && [h("h3", {}, heading), report(shown)],
  ]);
}
