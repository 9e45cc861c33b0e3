// The report of the ranker that learns from clicks.

import { h } from "../../../dom.js";
import { timeline } from "../../charts/timeline.js";
import { change, percent, say, whole } from "../../language.js";
import { columns, faint, figures, meter, table } from "../../parts/layout.js";

const FEATURES = 7;

const liftOf = ({ lift, margin }) => `${change(lift)} ± ${percent(margin)}`;

export const rankerSummary = ({ comparison }) => comparison && `DCG ${liftOf(comparison)}`;

function outcomeOf({ outcome, message, needed }) {
  const korean = {
    promoted: "학습에 쓰지 않은 검색에서 기존 순위보다 나아서 적용했습니다.",
    better: "기존 순위보다 낫지만 적용하지는 않았습니다.",
    not_better: "기존 순위보다 확실히 낫지 않아 적용하지 않았습니다.",
    too_few: `학습할 데이터가 부족합니다. ${whole(needed)}건이 더 필요합니다.`,
  };
  return say(message, korean[outcome] ?? message);
}

export function rankerReport(report) {
  const { searches, clicks, queries, comparison, examination, importance } = report;
  const shares = Object.entries(importance).slice(0, FEATURES);
  const looked = say("How often each position is looked at", "순위별로 눈길이 닿는 비율");
  const attention = h(
    "div",
    { class: "region" },
    faint(looked),
    timeline({
      title: looked,
      times: examination.map((_, place) => say(`#${place + 1}`, `${place + 1}위`)),
      series: [{ name: say("Against the first", "1위 대비"), values: examination }],
      format: percent,
      height: 230,
    }),
  );
  const features = [
    [say("What it relies on", "모델이 기대는 특성"), ([name]) => h("code", {}, name)],
    [say("Share", "비중"), ([, share]) => [meter(share / shares[0][1]), percent(share)], "number"],
  ];
  return [
    h("p", {}, outcomeOf(report)),
    figures([
      [say("Searches", "검색"), whole(searches)],
      [say("Clicks", "클릭"), whole(clicks)],
      [say("Queries", "검색어"), whole(queries)],
      comparison && [say("DCG, against what was live", "기존 대비 DCG"), liftOf(comparison)],
    ]),
    shares.length > 0 && columns(examination.length > 0 && attention, table(features, shares)),
  ];
}
