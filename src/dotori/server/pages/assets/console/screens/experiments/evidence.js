// An experiment's figures: intervals over time, the guardrails, and every metric.

import { h } from "../../../dom.js";
import { legend } from "../../charts/plot.js";
import { timeline } from "../../charts/timeline.js";
import {
  between,
  change,
  clock,
  day,
  percent,
  say,
  second,
  signed,
  whole,
} from "../../language.js";
import { badge, card, columns, empty, faint, table } from "../../parts/layout.js";
import { METRICS } from "./terms.js";

export function evidence(report, moments, plan) {
  if (!moments.length && !Object.values(report.users).some(Boolean)) {
    const advice = say(
      "A request takes part if it names a user.",
      "사용자를 지정한 요청만 실험에 참여합니다.",
    );
    return card(
      null,
      empty(say("Nobody has taken part yet", "아직 참여한 사용자가 없습니다"), advice),
    );
  }
  return [
    moments.length > 0 && overTime(report, moments),
    card(say("Metrics", "지표"), metricTable(report, plan)),
  ];
}

function overTime({ metric, control, alpha, users }, moments) {
  const { name, format } = METRICS[metric];
  const span = moments.at(-1).timestamp - moments[0].timestamp;
  const times = moments.map(({ timestamp }) =>
    (span > 3 * 86_400 ? day : span > 1_800 ? clock : second)(timestamp),
  );
  const arms = Object.keys(users).map((arm, colour) => ({
    name: arm,
    colour,
    outcomes: moments.map(({ metrics }) => metrics[metric].arms[arm]),
  }));
  const values = arms.map((arm) => ({ ...arm, values: arm.outcomes.map(({ value }) => value) }));
  const lifts = arms
    .filter((arm) => arm.name !== control)
    .map((arm) => {
      const tests = arm.outcomes.map(({ against_control }) => against_control);
      return {
        ...arm,
        values: tests.map((test) => test?.lift),
        bands: tests.map((test) => test?.lift_interval),
      };
    });
  // The first intervals are so wide that they would flatten the rest.
  const settled = (points) =>
    points
      .slice(times.length >> 2)
      .flat()
      .filter(Number.isFinite);
  const reach = lifts.flatMap(({ values, bands }) => [values, bands].flatMap(settled));
  const margin = Math.max(0, ...reach.map(Math.abs)) / 10;
  const title = say(`Lift over ${control}`, `${control} 대비 향상`);
  const withheld = empty(
    say("No interval yet", "아직 구간이 없습니다"),
    say(
      "It takes enough users, and for a test with a planned end, that end.",
      "사용자가 충분해야 하고, 종료일에 판정하는 실험은 그때까지 가려 둡니다.",
    ),
  );
  const chart = (title, series, format, range) => [
    timeline({ title, times, series, format, range, height: 220 }),
    legend(series.map(({ name, colour }) => [name, colour])),
  ];
  return columns(
    card(
      title,
      reach.length ? chart(title, lifts, change, [...reach, -margin, margin]) : withheld,
      {
        note: say(
          `With its ${percent(1 - alpha)} interval. One that leaves out zero is a finding.`,
          `띠는 ${percent(1 - alpha)} 구간입니다. 0을 벗어나면 유의한 차이입니다.`,
        ),
      },
    ),
    card(
      name,
      chart(
        name,
        values,
        format,
        values.flatMap((arm) => arm.values),
      ),
      {
        note: say("Of everything up to each moment.", "각 시점까지의 누적 값입니다."),
      },
    ),
  );
}

function metricTable(report, plan) {
  const role = (metric) => {
    if (metric === report.metric) return say("Primary", "주 지표");
    const tolerance = plan.guardrails[metric];
    return (
      tolerance != null &&
      say(`Guardrail, tolerates ${percent(tolerance)}`, `가드레일, ${percent(tolerance)}까지 허용`)
    );
  };
  const outcome = (arm) => (metric) => {
    if (!metric) return whole(report.users[arm]);
    const { value, against_control: test, finding } = report.metrics[metric].arms[arm];
    const mark = test && findingBadge(finding, metric !== report.metric);
    return [
      h("p", {}, mark, " ", METRICS[metric].format(value)),
      test && faint(differenceOf(test)),
    ];
  };
  const label = (metric) =>
    metric ? [h("p", {}, METRICS[metric].name), faint(role(metric))] : say("Users", "사용자");
  const hasValues = (metric) =>
    role(metric) || Object.values(report.metrics[metric].arms).some(({ value }) => value);
  const arms = Object.keys(report.users).map((arm) => [arm, outcome(arm), "number"]);
  return table(
    [[say("Metric", "지표"), label], ...arms],
    [null, ...Object.keys(report.metrics).filter(hasValues)],
  );
}

function findingBadge(finding, isGuardrail) {
  if (finding === "better") return badge(say("Better", "개선"), "good");
  if (finding === "worse")
    return badge(isGuardrail ? say("Broken", "위반") : say("Worse", "악화"), "bad");
  return isGuardrail && badge(say("Holds", "유지"));
}

const differenceOf = ({ lift, lift_interval, difference, interval }) =>
  lift_interval
    ? `${change(lift)} (${between(...lift_interval.map(change))})`
    : `${signed(difference)} (${between(...interval.map(signed))})`;
