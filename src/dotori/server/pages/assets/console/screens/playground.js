// One query under two strategies, side by side, with grading.

import { h } from "../../dom.js";
import { remember } from "../address.js";
import { say } from "../language.js";
import { input, labelled, select } from "../parts/controls.js";
import { card, columns, empty, row } from "../parts/layout.js";
import { region } from "../parts/region.js";
import { Grading, setChooser } from "./playground/grading.js";
import { pane } from "./playground/pane.js";
import { Palette } from "./playground/scores.js";
import { understanding } from "./playground/understanding.js";

const TYPING_MS = 200;

export const playground = {
  id: "playground",
  title: say("Playground", "플레이그라운드"),
  purpose: say(
    "Compare two strategies, see what each score is made of, and grade the hits.",
    "두 전략을 나란히 놓고 점수의 구성을 보며 결과를 평가합니다.",
  ),
  icon: "M3 4h5.5v12H3zM11.5 4H17v12h-5.5z",

  async show(workspace, parameters) {
    const [strategies, { sets }] = await workspace.api.getAll(["strategies", "judgments"]);
    const state = {
      q: "",
      filter: "",
      a: "bm25",
      b: "default",
      set: sets[0]?.name ?? "default",
      ...parameters,
    };
    let timer;

    const set = (changes) => {
      remember(Object.assign(state, changes));
      results.reload();
    };
    const oninput = ({ target }) => {
      clearTimeout(timer);
      timer = setTimeout(
        () => target.isConnected && set({ [target.name]: target.value }),
        TYPING_MS,
      );
    };
    const words = say("Query", "검색어");
    const box = input("q", state.q, {
      type: "search",
      maxlength: 500,
      placeholder: words,
      "aria-label": words,
      oninput,
    });
    const example = (q) => h("button", { onclick: () => set({ q: (box.value = q) }) }, q);
    const invitation = () =>
      empty(
        say("Type a query", "검색어를 입력하세요"),
        say(
          "Searches here are left out of the analytics.",
          "여기서 한 검색은 통계에 들어가지 않습니다.",
        ),
        row(workspace.layout.examples.map(example)),
      );
    const results = region(
      (options) => state.q.trim() && compared(workspace, { ...state }, options),
      (found) => (found ? sideBySide(workspace, found) : invitation()),
    );
    const strategy = (side, label) =>
      labelled(
        label,
        select(strategies.search, state[side], (name) => set({ [side]: name })),
      );
    const filter = input("filter", state.filter, {
      placeholder: "price < 1000",
      onchange: oninput,
    });
    const options = h(
      "div",
      { class: "grid" },
      strategy("a", say("Strategy A", "전략 A")),
      strategy("b", say("Strategy B", "전략 B")),
      labelled(say("Filter", "필터"), filter),
      labelled(
        say("Judgment set", "평가 세트"),
        setChooser(sets, state.set, (name) => set({ set: name })),
      ),
    );
    return [card(null, [h("div", { class: "field" }, box), options]), results];
  },
};

async function compared({ api }, { q, filter, a, b, set }, options) {
  const request = { query: q, filter: filter.trim() || null, explain: true, log: false };
  // One strategy may need vectors that are not there, and the other still shows.
  const side = (strategy) =>
    api.post("search", { ...request, strategy }, options).then(
      (results) => ({ strategy, ...results }),
      (error) => ({ strategy, error, hits: [] }),
    );
  const analysis = api.post("analyze", { text: q }, options);
  const [{ words }, grading, ...sides] = await Promise.all([
    analysis,
    Grading.load(api, set, q.trim(), options),
    side(a),
    side(b),
  ]);
  return { words, grading, sides };
}

function sideBySide(workspace, { words, grading, sides: [a, b] }) {
  const shared = { workspace, grading, palette: new Palette() };
  return [understanding(words, [a, b]), columns(pane("A", a, b, shared), pane("B", b, a, shared))];
}
