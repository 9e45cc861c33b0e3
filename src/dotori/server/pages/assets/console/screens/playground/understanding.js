// How a query was understood: its terms, and what each strategy did about them.

import { h, marked } from "../../../dom.js";
import { say } from "../../language.js";
import { card, chip, faint, row } from "../../parts/layout.js";
import { termLabel } from "./scores.js";

const MOST_MATCHED = 12;

export function understanding(words, sides) {
  const bySide = (label, valueOf) =>
    sides.map((side, number) => {
      const values = side.error ? [] : valueOf(side);
      return values.length > 0 && line(`${label} · ${"AB"[number]}`, values);
    });
  const lines = [
    line(say("Words and terms", "단어와 색인어"), words.map(wordWithTerms)),
    bySide(say("Respelled", "철자 교정"), ({ corrected }) =>
      corrected ? [h("b", {}, corrected)] : [],
    ),
    bySide(say("Matched", "일치한 말"), ({ hits }) =>
      matchedIn(hits).map((text) => h("mark", {}, text)),
    ),
  ];
  return card(say("How it was understood", "검색어 해석"), h("dl", { class: "facts" }, lines));
}

const line = (label, values) => [h("dt", {}, label), h("dd", {}, row(values))];

function wordWithTerms({ text, tokens, stop }) {
  const terms = new Set(tokens.filter(({ kind }) => kind !== "piece").map(({ term }) => term));
  const term = (term) => (term.startsWith("~") ? faint(term.slice(1)) : chip(termLabel(term)));
  return h(
    "span",
    { class: "word" },
    h("b", {}, text),
    "→",
    [...terms].map(term),
    stop && faint(say("stop word", "불용어")),
  );
}

/** What was highlighted, which is where synonyms and inflections show. */
function matchedIn(hits) {
  const pieces = hits.flatMap(({ highlights }) => Object.values(highlights).flatMap(marked));
  const texts = pieces
    .filter((piece) => piece instanceof Element)
    .map((mark) => mark.textContent.toLowerCase());
  return [...new Set(texts)].slice(0, MOST_MATCHED);
}
