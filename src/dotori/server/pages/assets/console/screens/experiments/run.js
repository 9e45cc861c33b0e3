// One experiment: its verdict so far, and what can be done about it.

import { h } from "../../../dom.js";
import { route } from "../../address.js";
import { between, chance, change, counted, moment, percent, say } from "../../language.js";
import { card } from "../../parts/layout.js";
import { region } from "../../parts/region.js";
import { isUnfinished, latestTask } from "../data/tasks.js";
import { evidence } from "./evidence.js";
import { controls, simulator } from "./steering.js";
import { METRICS, SURFACES, endOf, isRunning, stateOf } from "./terms.js";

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
      plan.interleave ? say("Interleaving", "인터리빙") : say("A/B test", "A/B 테스트"),
      say(`${percent(experiment.traffic)} of users`, `사용자의 ${percent(experiment.traffic)}`),
      between(moment(experiment.started), moment(endOf(experiment))),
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
    ];
  };
  const shown = region(load, draw, ({ simulation }) => isUnfinished(simulation));
  return shown;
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
  // The server's sentence is the whole reasoning, and is in English.
  const summary = [measured, people].filter(Boolean).join(" · ");
  const detail = h("small", { lang: "en" }, report.verdict);
  return h(
    "div",
    { class: `verdict ${status}`, role: "status" },
    h("h3", {}, headline),
    h("p", {}, summary),
    say(true, status === "invalid") && detail,
  );
}
