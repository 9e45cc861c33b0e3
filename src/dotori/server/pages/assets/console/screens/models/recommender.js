// The report of the recommenders: each one's accuracy, against its variety.

import { fill, h } from "../../../dom.js";
import { scatter } from "../../charts/scatter.js";
import { decimal, percent, say, score, whole } from "../../language.js";
import { segments } from "../../parts/controls.js";
import { badge, faint, figures, meter, notes, row, table } from "../../parts/layout.js";

const VARIETIES = {
  diversity: say("Diversity", "다양성"),
  coverage: say("Coverage", "커버리지"),
  novelty: say("Novelty", "참신성"),
};

export function recommenderSummary({ default: served, validation }) {
  const ndcg = validation?.models[served]?.ndcg;
  return ndcg == null
    ? `${served}, ${say("not validated", "검증 안 됨")}`
    : `${served}, nDCG ${score(ndcg)}`;
}

export function recommenderReport(report) {
  const { events, users, items, validation, untrained } = report;
  return [
    figures([
      [say("Events", "이벤트"), whole(events)],
      [say("Users", "사용자"), whole(users)],
      [say("Items", "항목"), whole(items)],
      validation && [say("Users validated on", "검증에 쓴 사용자"), whole(validation.users)],
      [say("Serves “default”", "“default” 담당"), report.default],
    ]),
    validation && contest(validation, report.default),
    notes([
      ...report.notes,
      ...Object.entries(untrained).map(([name, need]) => `${name}: ${need}`),
    ]),
  ];
}

function contest({ models, k }, served) {
  const rows = Object.entries(models).map(([name, measures]) => ({ name, ...measures }));
  const accuracy = `${say("Accuracy", "정확도")}, nDCG@${k}`;
  const chart = h("div");
  const plot = (variety) => {
    const points = rows.map((model) => ({
      name: model.name,
      x: model[variety],
      y: model.ndcg,
      standsOut: model.name === served,
    }));
    fill(chart, scatter({ points, xName: VARIETIES[variety], yName: accuracy, format: decimal }));
  };
  // Diversity is unknown where the documents share no content.
  const choices = Object.entries(VARIETIES).filter(([variety]) =>
    rows.every((model) => model[variety] != null),
  );
  plot(choices[0][0]);
  const columns = [
    [say("Model", "모델"), ({ name }) => row(name, name === served && badge("default", "good"))],
    [`nDCG@${k}`, ({ ndcg }) => [meter(ndcg / rows[0].ndcg), score(ndcg)], "number"],
    [say("Recall", "재현율"), ({ recall }) => percent(recall), "number"],
    [VARIETIES.diversity, ({ diversity }) => score(diversity), "number"],
    [VARIETIES.coverage, ({ coverage }) => percent(coverage), "number"],
    [VARIETIES.novelty, ({ novelty }) => decimal(novelty), "number"],
    [
      say("Popularity bias", "인기 편향"),
      ({ popularity_bias }) => decimal(popularity_bias),
      "number",
    ],
  ];
  const against = say("Accuracy against", "정확도와 비교할 지표");
  return [
    row(faint(against), segments(against, choices, choices[0][0], plot)),
    chart,
    table(columns, rows),
  ];
}
