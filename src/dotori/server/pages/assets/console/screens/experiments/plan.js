// The form that plans an experiment, and starts it.

import { fill, h } from "../../../dom.js";
import { go } from "../../address.js";
import { say } from "../../language.js";
import { form } from "../../parts/actions.js";
import { checkbox, input, labelled, numberInput, segments, select } from "../../parts/controls.js";
import { card, faint } from "../../parts/layout.js";
import { armRows, armsOf } from "./arms.js";
import { sizer } from "./size.js";
import { DESIGNS, METRICS, SURFACES } from "./terms.js";

const PLANNABLE = Object.keys(METRICS).filter((metric) => metric !== "click_share");

const STOPPING = {
  sequential: say("At any look", "언제든지"),
  fixed: say("At the planned end", "계획한 종료일에"),
};

export async function planForm(api, surface) {
  const routes = ["strategies", "models", "experiments", "analytics?limit=0"];
  const [strategies, models, { experiments }, analytics] = await api.getAll(routes);
  const size = sizer(api, analytics, () => new FormData(element));
  const comparing = whatToCompare(`test-${experiments.length + 1}`, surface, (surface) =>
    armRows(surface, strategies, models),
  );
  const start = async (typed) => {
    const { plan } = await api.post("experiments", planOf(typed));
    go("experiments", { name: plan.name });
  };
  const warning = say(
    "A plan cannot be changed once it has started.",
    "시작한 뒤에는 계획을 바꿀 수 없습니다.",
  );
  const options = {
    button: say("Start", "시작"),
    beside: faint(warning),
    class: "form plan",
    onchange: size.update,
  };
  const element = form([comparing, howToDecide(), size], start, options);
  size.update();
  return element;
}

function whatToCompare(name, surface, armsFor) {
  const arms = h("div", {}, armsFor(surface));
  const basics = [
    labelled(say("Name", "이름"), input("name", name, { required: true, maxlength: 64 })),
    choice(say("On", "대상"), "surface", SURFACES, surface, (other) => fill(arms, armsFor(other))),
    choice(say("Design", "방식"), "design", DESIGNS, "split"),
  ];
  const note = say("The first arm is the control.", "첫 번째가 대조군입니다.");
  return card(
    say("What to compare", "비교할 것"),
    [h("div", { class: "grid wide" }, basics), arms],
    { note },
  );
}

function howToDecide() {
  const metrics = PLANNABLE.map((metric) => [metric, METRICS[metric].name]);
  const metric = labelled(
    say("Primary metric", "주 지표"),
    select(metrics, "click_rate", null, { name: "metric" }),
  );
  const amount = (label, name, value) =>
    labelled(label, numberInput(name, value, { min: 0, required: true }));
  const amounts = [
    h("div", { class: "split-only" }, metric),
    amount(say("Least lift that matters, %", "의미 있는 최소 향상 (%)"), "min_effect", 10),
    amount(say("Days", "기간 (일)"), "days", 14),
    amount(say("Share of users, %", "참여 사용자 비율 (%)"), "traffic", 100),
  ];
  const price = say(
    "Looking at any time is valid, but takes up to twice the users.",
    "언제든지 판정해도 유효하지만, 사용자가 최대 두 배 필요합니다.",
  );
  const heading = say(
    "Guardrails, and by how many % each may worsen",
    "가드레일과 허용하는 악화 폭 (%)",
  );
  const guardrails = [
    h("legend", {}, heading),
    h("div", { class: "guardrails" }, PLANNABLE.map(guardrail)),
  ];
  return card(say("How to decide", "판정 방법"), [
    h("div", { class: "grid" }, amounts),
    choice(say("A verdict comes", "판정 시점"), "stopping", STOPPING, "sequential", null, price),
    h("fieldset", { class: "split-only" }, guardrails),
  ]);
}

function choice(label, name, choices, chosen, onChange, hint) {
  const control = segments(label, Object.entries(choices), chosen, onChange, name);
  return h("div", { class: "labelled" }, h("span", {}, label), control, faint(hint));
}

function guardrail(metric) {
  const { name } = METRICS[metric];
  const attributes = { min: 0, "aria-label": `${name}, %` };
  return h(
    "div",
    {},
    checkbox("guardrails", metric === "no_result_rate", name, metric),
    numberInput(`tolerance.${metric}`, metric === "latency" ? 50 : 0, attributes),
  );
}

function planOf(typed) {
  const share = (name) => typed.get(name) / 100;
  const metric = typed.get("metric");
  const guarded = typed.getAll("guardrails").filter((other) => other !== metric);
  const guardrails = Object.fromEntries(guarded.map((name) => [name, share(`tolerance.${name}`)]));
  return {
    name: typed.get("name").trim(),
    surface: typed.get("surface"),
    arms: armsOf(typed),
    min_effect: share("min_effect"),
    traffic: share("traffic"),
    days: Number(typed.get("days")),
    sequential: typed.get("stopping") === "sequential",
    ...(typed.get("design") === "split" ? { metric, guardrails } : { interleave: true }),
  };
}
