// One experiment: its verdict so far, and what can be done about it.

import { h } from "../../../dom.js";
import { route } from "../../address.js";
import {
  between,
  chance,
  change,
  counted,
  language,
  moment,
  percent,
  say,
} from "../../language.js";
import { card, table } from "../../parts/layout.js";
import { region, reloadOnReturn } from "../../parts/region.js";
import { isUnfinished, latestTask } from "../data/tasks.js";
import { evidence } from "./evidence.js";
import { controls, simulator } from "./steering.js";
import { DESIGNS, METRICS, SURFACES, endOf, isRunning, stateOf } from "./terms.js";

export function run(api, name) {
  const path = route`experiments/${name}`;
  const load = async (options) => {
    // The task is read first, so that the report is no older than its end.
    const simulation = await latestTask(api, "simulate", options);
    const paths = [path, `${path}/history`, "experiments", "judgments"];
    const [report, { moments }, { experiments }, { sets }] = await api.getAll(paths, options);
    return {
      simulation,
      report,
      moments,
      sets,
      experiment: experiments.find(({ plan }) => plan.name === name),
    };
  };
  const post = (step, body) => api.post(`${path}/${step}`, body).then(shown.reload);
  const draw = ({ simulation, report, moments, sets, experiment }) => {
    const { plan } = experiment;
    const canSimulate = isRunning(experiment) && plan.surface === "search" && sets.length > 0;
    const about = [
      SURFACES[plan.surface],
      plan.interleave ? DESIGNS.interleave : DESIGNS.split,
      say(`${percent(experiment.traffic)} of users`, `사용자의 ${percent(experiment.traffic)}`),
      between(moment(experiment.started_at), moment(endOf(experiment))),
    ];
    const tools = [stateOf(experiment), controls(experiment, report, post)];
    return [
      card(
        name,
        [
          verdict(report, plan),
          canSimulate && simulator(api, simulation, experiment, shown.reload),
        ],
        { note: about.join(" · "), tools },
      ),
      evidence(report, moments, plan),
      card(say("Arms", "실험군"), armTable(experiment)),
    ];
  };
  const shown = region(load, draw, ({ simulation }) => isUnfinished(simulation));
  return reloadOnReturn(shown);
}

function armTable({ plan, frozen }) {
  const versionOf = ([name]) => {
    const { ranker, recommender, settings } = frozen[name];
    const version =
      plan.surface === "recommend" ? recommender : settings.learning?.ranker !== false && ranker;
    return version ? `v${version}` : say("None", "사용 안 함");
  };
  const changes = ([, { settings }]) =>
    Object.keys(settings).length > 0 && h("code", {}, JSON.stringify(settings));
  const columns = [
    [say("Name", "이름"), ([name]) => h("b", {}, name)],
    [say("Strategy", "전략"), ([, { strategy }]) => strategy],
    [say("Model", "모델"), versionOf],
    [say("Changed settings", "바꾼 설정"), changes],
  ];
  return table(columns, Object.entries(plan.arms));
}

function verdict(report, plan) {
  const { status, winner, lift, p_value, metric, users } = report;
  const headline = {
    winner: say(`${winner} wins`, `${winner} 승리`),
    running: say("No verdict yet", "아직 판정 전입니다"),
    no_difference: say("No difference that matters", "의미 있는 차이가 없습니다"),
    inconclusive: say("Inconclusive", "결론을 내릴 수 없습니다"),
    invalid: say("This run cannot be trusted", "이 실험은 신뢰할 수 없습니다"),
  }[status];
  const total = plan.interleave
    ? Object.values(users)[0]
    : Object.values(users).reduce((sum, count) => sum + count);
  const people = counted(total, "user", "사용자 #명");
  const measured =
    p_value != null && `${METRICS[metric].name} ${change(lift)} (${chance(p_value)})`;
  const isBroken = (name) =>
    Object.values(report.metrics[name].arms).some(({ finding }) => finding === "worse");
  const breaches = report.guardrails
    .filter(isBroken)
    .map((name) => `${say("Guardrail broken", "가드레일 위반")}: ${METRICS[name].name}`);
  const summary = [measured, people, ...breaches].filter(Boolean).join(" · ");
  // The server gives its reasoning in English. Korean needs it only where no figure tells the cause.
  const hasReasoning = language === "en" ? status !== "winner" : status === "invalid";
  return h(
    "div",
    { class: `verdict ${status}`, role: "status" },
    h("h3", {}, headline),
    h("p", {}, summary),
    hasReasoning && h("small", { lang: "en" }, report.verdict),
  );
}
