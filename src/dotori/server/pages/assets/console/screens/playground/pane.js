// One strategy's hits, each with its score and its place on the other side.

import { fill, h } from "../../../dom.js";
import { legend } from "../../charts/plot.js";
import { say, score } from "../../language.js";
import { badge, card, empty } from "../../parts/layout.js";
import { reasonOf } from "../../parts/region.js";
import { CUTOFF } from "./grading.js";
import { lengthOf, partsOf, scoreBar } from "./scores.js";

export function pane(
  letter,
  { strategy, hits, total, error },
  other,
  { workspace, grading, palette },
) {
  const title = `${letter} · ${strategy}`;
  if (error)
    return card(
      title,
      empty(say("This strategy cannot answer", "이 전략으로 검색할 수 없습니다"), reasonOf(error)),
    );

  const parts = hits.map(({ explanation }) => partsOf(explanation));
  const longest = Math.max(...parts.map(lengthOf));
  const names = new Set(parts.flat().map(([name]) => name));
  const line = (hit, place) => {
    const reading = workspace.reading(hit);
    const placed =
      hit.reason_kind &&
      badge(hit.sponsored ? say("Sponsored", "광고") : say("Pinned", "고정"), "busy");
    const below = [
      hit.id,
      " ",
      other.hits.length > 0 &&
        movement(
          place,
          other.hits.findIndex(({ id }) => id === hit.id),
        ),
      placed,
    ];
    return h(
      "li",
      { "data-id": hit.id },
      h("small", {}, place + 1),
      workspace.item(hit.id, reading, below),
      grading.buttons(hit.id, reading.name),
      !workspace.layout.has_pictures && h("small", { class: "gist" }, reading.summary),
      scoreBar(hit, longest, palette),
    );
  };

  const ndcg = h("b");
  grading.watch(() => fill(ndcg, score(grading.ndcg(hits))));
  const hint = say("Grade hits from 0 to 3 to measure it", "결과를 0~3점으로 평가하면 계산됩니다");
  const content = hits.length
    ? [
        legend([...names].map((name) => [name, palette.of(name)])),
        h("ol", { class: "ranked" }, hits.map(line)),
      ]
    : empty(say("No results", "검색 결과가 없습니다"));
  const tools = h("output", { class: "ndcg", title: hint }, `nDCG@${CUTOFF} `, ndcg);
  return card(title, content, { note: workspace.words.count(total), tools });
}

function movement(place, otherPlace) {
  if (otherPlace < 0) return h("span", { class: "only" }, say("only here", "이쪽에만"));
  const gain = otherPlace - place;
  const title = say(
    `Number ${otherPlace + 1} on the other side`,
    `반대쪽에서는 ${otherPlace + 1}위`,
  );
  return (
    gain !== 0 &&
    h(
      "span",
      { class: gain > 0 ? "up" : "down", title },
      `${gain > 0 ? "▲" : "▼"} ${Math.abs(gain)}`,
    )
  );
}
