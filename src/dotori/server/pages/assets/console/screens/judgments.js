// A judgment set as a whole: two strategies measured on all its queries.

import { go, route, showAgain } from "../address.js";
import { say } from "../language.js";
import { action, gravely } from "../parts/actions.js";
import { labelled, select } from "../parts/controls.js";
import { apart, card, empty, link, toolbar } from "../parts/layout.js";
import { download } from "../parts/overlays.js";
import { region } from "../parts/region.js";
import { comparison } from "./judgments/comparison.js";

export const judgments = {
  id: "judgments",
  title: say("Judgments", "평가 세트"),
  purpose: say(
    "Which strategy is better, over all the queries that you have graded.",
    "평가해 둔 모든 검색어에서 어느 전략이 더 나은지 잽니다.",
  ),
  icon: "M4 3h12v14H4zM7 10l2 2 4-4",

  async show({ api }, parameters) {
    const [strategies, { sets }] = await api.getAll(["strategies", "judgments"]);
    if (!sets.length) return nothingGraded();
    const names = sets.map(({ name }) => name);
    const state = {
      a: "bm25",
      b: "default",
      ...parameters,
      set: names.includes(parameters.set) ? parameters.set : names[0],
    };
    const path = route`judgments/${state.set}`;
    const judged = Object.entries((await api.get(path)).grades);

    const chooser = (name, label, choices) =>
      labelled(
        label,
        select(choices, state[name], (value) => go("judgments", { ...state, [name]: value })),
      );
    const question = say(`Delete “${state.set}”?`, `“${state.set}” 세트를 삭제할까요?`);
    const consequence = say("All its grades are lost.", "모든 평가가 사라집니다.");
    const remove = () => api.send("DELETE", path).then(showAgain);
    const request = {
      queries: { ...judged.map(([query]) => query) },
      qrels: { ...judged.map(([, grades]) => grades) },
      strategy: [state.a, state.b],
      limit: 10,
    };
    return [
      toolbar(
        chooser("set", say("Judgment set", "평가 세트"), names),
        chooser("a", say("Strategy A", "전략 A"), strategies.search),
        chooser("b", say("Strategy B", "전략 B"), strategies.search),
        apart(files(judged), gravely(say("Delete", "삭제"), { question, consequence }, remove)),
      ),
      region(
        (options) => api.post("evaluate", request, options),
        (report) => comparison(report, judged, state),
      ),
    ];
  },
};

function nothingGraded() {
  const advice = say(
    "Grade a query's hits from 0 to 3, and they gather here.",
    "검색 결과를 0~3점으로 평가하면 여기에 모입니다.",
  );
  const way = link(say("Open the playground", "플레이그라운드 열기"), "playground");
  return card(null, empty(say("Nothing is graded yet", "아직 평가한 것이 없습니다"), advice, way));
}

/** The two files that `dotori evaluate` and `dotori train` take. */
function files(judged) {
  const file = (name, records) =>
    action(`↓ ${name}`, () =>
      download(name, records.map((record) => `${JSON.stringify(record)}\n`).join("")),
    );
  const qrels = judged.flatMap(([, grades], number) =>
    Object.entries(grades).map(([id, score]) => ({
      "query-id": `q${number}`,
      "corpus-id": id,
      score,
    })),
  );
  const queries = judged.map(([text], number) => ({ _id: `q${number}`, text }));
  return [file("queries.jsonl", queries), file("qrels.jsonl", qrels)];
}
