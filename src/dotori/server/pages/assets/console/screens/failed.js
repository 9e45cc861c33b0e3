// The searches that led nowhere, and the synonyms that would mend them.

import { fill, h } from "../../dom.js";
import { counted, percent, say, whole } from "../language.js";
import { action, undoable } from "../parts/actions.js";
import { badge, card, chip, columns, empty, faint, link, row, table } from "../parts/layout.js";
import { toast } from "../parts/overlays.js";
import { region, reloadOnReturn } from "../parts/region.js";
import { overPeriod, queryColumn } from "./period.js";

export const failed = {
  id: "failed",
  title: say("Failed queries", "실패한 검색어"),
  purpose: say(
    "Searches that found nothing or got no click, and what people typed next.",
    "결과가 없거나 클릭되지 않은 검색어와, 사람들이 그다음에 입력한 말입니다.",
  ),
  icon: "M8.5 14a5.5 5.5 0 1 0 0-11 5.5 5.5 0 0 0 0 11zM12.5 12.5 17 17M6.5 6.5l4 4m0-4-4 4",

  show(workspace, parameters) {
    const [bar, lists] = overPeriod(workspace, parameters, (analytics) =>
      failures(workspace, analytics),
    );
    return [proposals(workspace, lists.reload), bar, lists];
  },
};

function proposals({ api }, changed) {
  const refresh = () => Promise.all([list.reload(), changed()]);
  const accept = async ({ words }) => {
    await api.post("synonyms/accept", { words });
    const trial = link(say("Try it", "검색해 보기"), "playground", { q: words[0] });
    toast(`${say("Now synonyms", "동의어로 추가했습니다")}: ${words.join(", ")}`, { link: trial });
    await refresh();
  };
  const dismiss = async ({ words }) => {
    const { rejected_synonyms } = await api.get("settings");
    await api.post("synonyms/reject", { words });
    const restore = () => api.send("PATCH", "settings", { rejected_synonyms }).then(refresh);
    undoable(
      `${say("Never proposed again", "다시 제안하지 않습니다")}: ${words.join(", ")}`,
      restore,
    );
    await refresh();
  };
  const pair = ({ words, simulated }) =>
    row(chip(words[0]), "=", chip(words[1]), simulated && badge(say("Simulated", "모의")));
  const choices = (proposal) =>
    row(
      action(say("Accept", "수락"), () => accept(proposal), { class: "primary" }),
      action(say("Dismiss", "무시"), () => dismiss(proposal)),
    );
  const draw = ({ proposals }) =>
    proposals.length
      ? table(
          [
            [say("Words", "단어"), pair],
            [say("Evidence", "근거"), evidence],
            ["", choices, "tools"],
          ],
          proposals,
        )
      : empty(
          say("No proposals now", "지금은 제안이 없습니다"),
          say(
            "One appears when several people fail with a word, try another, and click.",
            "여러 사람이 한 단어로 실패한 뒤 다른 단어로 검색해 클릭하면 제안이 생깁니다.",
          ),
        );
  const list = region((options) => api.get("synonyms/proposals", options), draw);
  return card(say("Proposed synonyms", "동의어 제안"), reloadOnReturn(list));
}

function evidence({ rewrites, failures, shared_clicks, examples }) {
  const failed = counted(failures, ["person", "people"], "#명");
  const reworded = say(
    `${whole(rewrites)} of ${failed} who failed tried the other word, and clicked`,
    `실패한 ${failed} 중 ${whole(rewrites)}명이 다른 단어로 바꿔 검색한 뒤 클릭했습니다`,
  );
  const shared = say(
    `They share ${percent(shared_clicks)} of their clicks`,
    `클릭의 ${percent(shared_clicks)}가 겹칩니다`,
  );
  const shown = examples.slice(0, 2).map((queries) => queries.join(" → "));
  return [h("p", {}, rewrites ? reworded : shared), faint(shown.join(" · "))];
}

function failures({ api, words }, { no_results, no_clicks }) {
  const remedy = (label, screen, query) => link(label, screen, { add: query });
  const addRule = ({ query }) => remedy(say("Add a rule", "규칙 추가"), "rules", query);
  // The log keeps a failure after it has been mended, so each query is tried again.
  const addSynonym = ({ query }) => {
    const cell = h("span", {}, remedy(say("Add a synonym", "동의어 추가"), "synonyms", query));
    const mended = ({ total }) =>
      total &&
      fill(cell, badge(say(`${words.count(total)} now`, `지금은 ${whole(total)}개`), "good"));
    api.post("search", { query, match: "all", limit: 0, log: false }).then(mended, () => {});
    return cell;
  };
  const list = (title, queries, tool) => {
    const columns = [
      queryColumn,
      [say("Searches", "검색 수"), ({ searches }) => whole(searches), "number"],
      [say("People", "사람 수"), ({ searchers }) => whole(searchers), "number"],
      ["", tool, "tools"],
    ];
    const none = empty(say("None in this period", "이 기간에는 없습니다"));
    return card(title, queries.length ? table(columns, queries) : none);
  };
  return columns(
    list(say("Found nothing", "결과 없음"), no_results, addSynonym),
    list(say("Nobody clicked", "클릭 없음"), no_clicks, addRule),
  );
}
