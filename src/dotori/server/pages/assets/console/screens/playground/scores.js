// A hit's score: as a bar of its parts, and as the whole tree of its explanation.

import { h } from "../../../dom.js";
import { COLOURS, colour } from "../../charts/plot.js";
import { decimal, named, say, score } from "../../language.js";
import { faint, styled } from "../../parts/layout.js";

const FORMULAS = ["bm25f", "bm25", "tfidf"];
const VARIANTS = / and its variants$/;
const SYLLABLES = say("Syllable pairs", "음절 쌍");

const PARTS = named({
  keywords: say("Keywords", "키워드"),
  meaning: say("Meaning", "의미"),
  cosine: say("Meaning", "의미"),
  proximity: say("Proximity", "근접도"),
  pagerank: "PageRank",
  freshness: say("Freshness", "최신성"),
  reranking: say("Rules", "규칙"),
  ranker: say("Learnt ranker", "학습된 순위"),
});

export const termLabel = (name) => name.replace(VARIANTS, say(" and its variants", " 및 유사어"));

/** Gives each part one colour on both sides. The query's terms share the first colours. */
export class Palette {
  #terms = [];
  #others = [];

  of(name) {
    const isTerm = name.startsWith("“");
    const names = isTerm ? this.#terms : this.#others;
    if (!names.includes(name)) names.push(name);
    return (names.indexOf(name) % (COLOURS / 2)) + (isTerm ? 0 : COLOURS / 2);
  }
}

/** [name, value] pairs that add up to the score. The text score is divided among its terms. */
export function partsOf(explanation) {
  const parts = new Map();
  const add = (name, value) => parts.set(name, (parts.get(name) ?? 0) + value);
  const addTerm = ({ name, value }) =>
    add(name.startsWith("~") ? SYLLABLES : `“${name.replace(VARIANTS, "")}”`, value);
  const visit = ({ name, value, children }) => {
    if (FORMULAS.includes(name)) children.forEach(addTerm);
    else if (["score", "keywords"].includes(name)) children.forEach(visit);
    else add(PARTS(name), value);
  };
  if (explanation) visit(explanation);
  return [...parts].filter(([, value]) => value);
}

export const lengthOf = (parts) => parts.reduce((sum, [, value]) => sum + Math.abs(value), 0);

/** What takes from the score is hatched. The bar opens into the tree. */
export function scoreBar(hit, longest, palette) {
  const segment = ([name, value]) => {
    const attributes = {
      class: `${colour(palette.of(name))} ${value < 0 ? "negative" : ""}`,
      title: `${name}: ${score(value)}`,
    };
    return styled(h("i", attributes), { width: `${(100 * Math.abs(value)) / longest}%` });
  };
  const bar = h("span", { class: "parts" }, partsOf(hit.explanation).map(segment));
  const summary = h(
    "summary",
    { "aria-label": `${say("Score", "점수")} ${score(hit.score)}` },
    bar,
    faint(score(hit.score)),
  );
  return h("details", { class: "score" }, summary, tree(hit.explanation?.children ?? []));
}

function tree(nodes) {
  const branch = ({ name, value, children, ...inputs }) => {
    const working = Object.entries(inputs).map(([input, amount]) => `${input} ${decimal(amount)}`);
    return h(
      "li",
      {},
      h("b", {}, score(value)),
      " ",
      termLabel(PARTS(name)),
      " ",
      faint(working.join(", ")),
      tree(children),
    );
  };
  return nodes.length > 0 && h("ul", {}, nodes.map(branch));
}
