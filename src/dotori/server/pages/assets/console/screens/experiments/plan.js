// The form that plans an experiment, and starts it.

import { fill, h } from "../../../dom.js";
import { go } from "../../address.js";
import { say } from "../../language.js";
import {
  checkbox,
  form,
  input,
  labelled,
  numberInput,
  segments,
  select,
} from "../../parts/controls.js";
import { card, faint } from "../../parts/layout.js";
import { armRows, armsOf } from "./arms.js";
import { sizer } from "./size.js";
import { METRICS, SURFACES } from "./terms.js";

const PLANNABLE = Object.keys(METRICS).filter((metric) => metric !== "click_share");
const GUARDED_AT_FIRST = ["no_result_rate"];

const FIRST_ARMS = {
  search: { control: { strategy: "default" }, candidate: { strategy: "bm25" } },
  recommend: { control: { strategy: "default" }, candidate: { strategy: "trending" } },
};

/** `draft` may give the `name`, the `surface` and the `arms`. */
export async function planForm(api, { name, surface = "search", arms = FIRST_ARMS[surface] }) {
  const [strategies, models] = await api.getAll(["strategies", "models"]);
  const rows = h("div");
  const showArms = (surface, arms = FIRST_ARMS[surface]) =>
    fill(rows, armRows(surface, arms, strategies, models));
  showArms(surface, arms);

  const designs = [
    ["", say("A/B test", "A/B 테스트")],
    ["yes", say("Interleaving", "인터리빙")],
  ];
  const stopping = [
    ["yes", say("At any look", "언제든지")],
    ["", say("At the planned end", "계획한 종료일에")],
  ];
  const what = [
    h(
      "div",
      { class: "grid wide" },
      labelled(
        say("Name", "이름"),
        input("name", name, { required: true, maxlength: 64, placeholder: "heavier-titles" }),
      ),
      group(say("On", "대상"), Object.entries(SURFACES), surface, showArms, "surface"),
      group(say("Design", "방식"), designs, "", null, "interleave"),
    ),
    rows,
  ];
  const metrics = select(
    PLANNABLE.map((metric) => [metric, METRICS[metric].name]),
    "click_rate",
    null,
    { name: "metric" },
  );
  const how = [
    h(
      "div",
      { class: "grid" },
      h("div", { class: "split-only" }, labelled(say("Primary metric", "주 지표"), metrics)),
      labelled(
        say("Smallest lift that matters, %", "의미 있는 최소 향상, %"),
        numberInput("min_effect", 10, { min: 0, required: true }),
      ),
      labelled(say("Days", "기간, 일"), numberInput("days", 14, { min: 0, required: true })),
      labelled(
        say("Share of users, %", "참여 사용자 비율, %"),
        numberInput("traffic", 100, { min: 0, max: 100, required: true }),
      ),
    ),
    group(say("A verdict comes", "판정 시점"), stopping, "yes", null, "sequential"),
    faint(
      say(
        "Looking at any time is valid, but takes up to twice the users.",
        "언제든지 판정해도 유효하지만, 사용자가 최대 두 배 필요합니다.",
      ),
    ),
    h(
      "fieldset",
      { class: "split-only" },
      h(
        "legend",
        {},
        say("Guardrails, and by how many % each may worsen", "가드레일과 허용하는 악화 폭 (%)"),
      ),
      h("div", { class: "grid wide" }, PLANNABLE.map(guardrail)),
    ),
  ];
  const size = sizer(api, () => new FormData(element));
  const start = async (typed) =>
    go("experiments", { name: (await api.post("experiments", planOf(typed))).plan.name });
  const element = form(
    [
      card(say("What to compare", "비교할 것"), what, {
        note: say("The first arm is the control.", "첫 번째가 대조군입니다."),
      }),
      card(say("How to decide", "판정 방법"), how),
      size,
    ],
    start,
    {
      button: say("Start", "시작"),
      beside: faint(
        say(
          "A plan cannot be changed once it has started.",
          "시작한 뒤에는 계획을 바꿀 수 없습니다.",
        ),
      ),
      class: "form plan",
      onchange: size.update,
    },
  );
  size.update();
  return element;
}

const group = (label, ...choices) =>
  h("div", { class: "labelled" }, h("span", {}, label), segments(label, ...choices));

function guardrail(metric) {
  const { name } = METRICS[metric];
  const tolerance = numberInput(`tolerance.${metric}`, metric === "latency" ? 50 : 0, {
    min: 0,
    "aria-label": `${name}, %`,
  });
  return h(
    "div",
    { class: "guardrail" },
    checkbox("guardrails", GUARDED_AT_FIRST.includes(metric), name, metric),
    tolerance,
  );
}

function planOf(typed) {
  const share = (name) => typed.get(name) / 100;
  const guarded = typed.getAll("guardrails").filter((metric) => metric !== typed.get("metric"));
  const guardrails = Object.fromEntries(
    guarded.map((metric) => [metric, share(`tolerance.${metric}`)]),
  );
  return {
    name: typed.get("name").trim(),
    surface: typed.get("surface"),
    arms: armsOf(typed),
    min_effect: share("min_effect"),
    traffic: share("traffic"),
    days: Number(typed.get("days")),
    sequential: Boolean(typed.get("sequential")),
    ...(typed.get("interleave")
      ? { interleave: true }
      : { metric: typed.get("metric"), guardrails }),
  };
}
