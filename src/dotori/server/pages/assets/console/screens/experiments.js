// Experiments: their list, the plan of a new one, and the run of one.

import { moment, say } from "../language.js";
import { card, chip, empty, link, row, table, toolbar } from "../parts/layout.js";
import { planForm } from "./experiments/plan.js";
import { run } from "./experiments/run.js";
import { METRICS, SURFACES, stateOf } from "./experiments/terms.js";

export const experiments = {
  id: "experiments",
  title: say("Experiments", "실험"),
  purpose: say(
    "Try a change on some users, and ship it if it wins.",
    "일부 사용자에게 먼저 시험하고, 이기면 모두에게 배포합니다.",
  ),
  icon: "M7 3h6M8 3v5l-4.5 8c-.3.6 0 1 .5 1h12c.5 0 .8-.4.5-1L12 8V3M6 12h8",

  async show({ api }, { name, plan }) {
    const back = toolbar(link(say("← All experiments", "← 전체 실험"), "experiments"));
    if (name) return [back, run(api, name)];
    if (plan) return [back, await planForm(api, plan === "recommend" ? plan : "search")];
    const { experiments } = await api.get("experiments");
    const tools = link(
      say("Plan an experiment", "실험 계획하기"),
      "experiments",
      { plan: "search" },
      { class: "button" },
    );
    const none = empty(
      say("No experiments yet", "아직 실험이 없습니다"),
      say(
        "An experiment compares strategies, settings or models on live traffic.",
        "실제 트래픽으로 전략, 설정, 모델을 비교합니다.",
      ),
    );
    return card(
      say("All experiments", "전체 실험"),
      experiments.length ? table(COLUMNS, experiments.toReversed()) : none,
      { tools },
    );
  },
};

const COLUMNS = [
  [say("Name", "이름"), ({ plan }) => link(plan.name, "experiments", { name: plan.name })],
  [say("State", "상태"), stateOf],
  [say("Arms", "실험군"), ({ plan }) => row(Object.keys(plan.arms).map((arm) => chip(arm)))],
  [
    say("Measures", "지표"),
    ({ plan }) =>
      `${SURFACES[plan.surface]} · ${METRICS[plan.interleave ? "click_share" : plan.metric].name}`,
  ],
  [say("Started", "시작"), ({ started_at }) => moment(started_at), "time"],
];
