// The editor of synonyms. A rule is written as a line of a Solr synonyms file.

import { fill, h } from "../../dom.js";
import { counted, say } from "../language.js";
import { action, editOrRemove, form, formDialog } from "../parts/actions.js";
import { input, labelled } from "../parts/controls.js";
import { card, chip, empty, faint, row, table } from "../parts/layout.js";
import { download } from "../parts/overlays.js";
import { keepingFocus } from "../parts/region.js";

const SHOWN = 100;

const HOW = say(
  "“tv, television” find each other. “couch => sofa” works one way. Put each rule on a line.",
  "“티비, 텔레비전”은 서로를 찾고, “소파 => 의자”는 한 방향으로만 찾습니다. 한 줄에 하나씩 적으세요.",
);

export const synonyms = {
  id: "synonyms",
  title: say("Synonyms", "동의어"),
  purpose: say(
    "Words that should find each other. A change holds at once.",
    "서로를 찾아야 하는 단어들입니다. 바꾸면 바로 적용됩니다.",
  ),
  icon: "M3 7h13m-3-3 3 3-3 3M17 13H4m3-3-3 3 3 3",

  async show(workspace, { add }) {
    const read = async () => (await workspace.api.get("settings")).synonyms;
    let rules = await read();
    const list = h("div");
    const finding = say("Find a word", "단어 찾기");
    const finder = input("find", "", {
      type: "search",
      placeholder: finding,
      "aria-label": finding,
      oninput: () => draw(),
    });

    /** The list is replaced whole, so it is read afresh: someone else may have changed it. */
    const change = async (edit) => {
      rules = (await workspace.configure({ synonyms: edit(await read()) })).synonyms;
      draw();
    };
    const replace = (rule, others) =>
      change((now) => now.flatMap((each) => (lineOf(each) === lineOf(rule) ? others : [each])));

    const title = say("Edit a synonym", "동의어 수정");
    const tools = (rule) =>
      editOrRemove(lineOf(rule), {
        edit: () =>
          formDialog(title, linesField(lineOf(rule)), (typed) => replace(rule, linesOf(typed))),
        remove: () => replace(rule, []),
        restore: () => change((now) => [...now, rule]),
      });
    const draw = () => keepingFocus(list, () => fill(list, listing(rules, finder.value, tools)));
    draw();

    const append = async (typed, element) => {
      await change((now) => [...now, ...linesOf(typed)]);
      element.elements.lines.value = "";
    };
    const save = action(say("Download", "내려받기"), () =>
      download("synonyms.txt", rules.map(lineOf).join("\n")),
    );
    return [
      card(
        null,
        form(linesField(add ? `${escaped(add)}, ` : ""), append, { button: say("Add", "추가") }),
      ),
      card(say("In use", "사용 중"), list, { tools: [finder, save] }),
    ];
  },
};

function listing(rules, word, tools) {
  if (!rules.length) return empty(say("No synonyms yet", "아직 동의어가 없습니다"));
  const sought = word.trim().toLowerCase();
  const found = rules.filter((rule) => lineOf(rule).toLowerCase().includes(sought)).reverse();
  if (!found.length) return empty(say("No rule has that word", "그 단어가 든 규칙이 없습니다"));
  const words = [counted(found.length, "rule", "규칙 #개"), wordsOf];
  const cut = say(`These are the newest ${SHOWN}.`, `최근 ${SHOWN}개만 표시합니다.`);
  return [
    table([words, ["", tools, "tools"]], found.slice(0, SHOWN)),
    found.length > SHOWN && faint(cut),
  ];
}

const linesField = (text) =>
  labelled(
    say("Words", "단어"),
    h("textarea", { name: "lines", rows: 2, required: true }, text),
    HOW,
  );

const linesOf = (typed) => typed.get("lines").split("\n");

const escaped = (word) => word.replace(/[\\,]|=>|^#/g, "\\$&");

const sidesOf = (rule) => (Array.isArray(rule) ? [rule] : [rule.query, rule.finds]);

const lineOf = (rule) =>
  sidesOf(rule)
    .map((side) => side.map(escaped).join(", "))
    .join(" => ");

const wordsOf = (rule) =>
  row(sidesOf(rule).map((side, place) => [place > 0 && "→", side.map((word) => chip(word))]));
