// What can be done to an experiment: ramp, stop, ship, and send it simulated traffic.

import { h } from "../../../dom.js";
import { counted, say } from "../../language.js";
import { action, formDialog, gravely } from "../../parts/actions.js";
import { labelled, numberInput, select } from "../../parts/controls.js";
import { faint, row } from "../../parts/layout.js";
import { toast } from "../../parts/overlays.js";
import { isUnfinished, statusOf } from "../data/tasks.js";
import { isRunning } from "./terms.js";

/** Shoppers who mostly ask the same few things, and seldom look far down a list. */
const SIMULATION = { searches: 2_000, skew: 0.7, position_bias: 1.5, conversion: 0.1 };

const SIMULATING = {
  question: say("Simulate traffic?", "모의 트래픽을 보낼까요?"),
  consequence: say(
    "Made-up users search for your graded queries, and click by the grades. They count in this experiment and in training, so this is for trying things out.",
    "가상의 사용자가 평가해 둔 검색어로 검색하고 평가 점수에 따라 클릭합니다. 이 실험과 학습에 포함되므로 연습용으로만 쓰세요.",
  ),
};

/** `post(step, body)` sends one of the experiment's requests. */
export const controls = (experiment, report, post) => [
  isRunning(experiment) && [ramper(experiment, post), stopper(experiment, post)],
  !experiment.shipped && shipper(experiment, report, post),
];

function ramper({ traffic }, post) {
  const label = say("Ramp", "비율 조정");
  const field = () =>
    labelled(
      say("Share of users, %", "참여 사용자 비율 (%)"),
      numberInput("traffic", Number((100 * traffic).toFixed(4)), {
        min: 0,
        max: 100,
        required: true,
      }),
      say("Nobody changes arm.", "이미 배정된 실험군은 바뀌지 않습니다."),
    );
  const submit = (typed) => post("ramp", { traffic: typed.get("traffic") / 100 });
  return action(label, () => formDialog(label, field(), submit));
}

function stopper({ plan }, post) {
  const question = say("Stop this experiment?", "실험을 중단할까요?");
  const consequence = plan.sequential
    ? say(
        "Everyone gets the collection's own settings again. It cannot be resumed.",
        "모두 기존 설정으로 돌아가며, 다시 시작할 수 없습니다.",
      )
    : say(
        "It was planned to run to its end, so it will never have a verdict.",
        "종료일에 판정하는 실험이라, 지금 멈추면 판정을 받을 수 없습니다.",
      );
  return gravely(say("Stop", "중단"), { question, consequence }, () => post("stop"));
}

function shipper({ plan }, { winner, control }, post) {
  const hint = winner
    ? say(
        "The experiment ends, and everyone gets this arm.",
        "실험을 끝내고 모두에게 이 실험군을 적용합니다.",
      )
    : say(
        "No arm has won. Everyone gets this one all the same.",
        "이긴 실험군이 없습니다. 그래도 모두에게 적용합니다.",
      );
  const field = () =>
    labelled(
      say("Arm", "실험군"),
      select(Object.keys(plan.arms), winner ?? control, null, { name: "arm" }),
      hint,
    );
  const submit = async (typed) => {
    const arm = typed.get("arm");
    await post("ship", { arm });
    toast(say(`Everyone now gets ${arm}`, `이제 모두에게 적용됩니다: ${arm}`));
  };
  const ship = () =>
    formDialog(say("Ship an arm", "실험군 배포"), field(), submit, { button: say("Ship", "배포") });
  return winner
    ? action(say("Ship the winner", "승자 배포"), ship, { class: "primary" })
    : action(say("Ship…", "배포…"), ship);
}

export function simulator(api, task, { started_at }, changed) {
  const simulate = () => {
    // Each seed has its own users.
    const options = { ...SIMULATION, seed: Math.floor(Date.now() / 1_000) };
    return api.post("tasks", { kind: "simulate", options }).then(changed);
  };
  const label = say("Simulate traffic", "모의 트래픽 보내기");
  const isOfThisRun =
    task && (isUnfinished(task) || new Date(task.created_at) / 1_000 > started_at);
  return row(
    gravely(label, SIMULATING, simulate, { "aria-disabled": isUnfinished(task) && "true" }),
    isOfThisRun
      ? h("div", {}, statusOf(task))
      : faint(counted(SIMULATION.searches, ["search", "searches"], "검색 #회")),
  );
}
