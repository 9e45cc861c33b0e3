// The arms of a plan, as rows of a form.

import { h } from "../../../dom.js";
import { say } from "../../language.js";
import { input, labelled, parsed, select } from "../../parts/controls.js";

/** Under which key an arm names a trained version. */
const VERSION_KEYS = { search: "ranker", recommend: "model" };

export function armRows(surface, arms, strategies, models) {
  const trained = models[surface === "search" ? "ranker" : "recommender"];
  const versions = [
    ["", say("The live one", "현재 모델")],
    ...trained.map(({ version }) => [version, `v${version}`]),
    ...(surface === "search" ? [[0, say("None", "사용 안 함")]] : []),
  ];
  const changed = () => list.dispatchEvent(new Event("change", { bubbles: true }));
  const armRow = ([name, arm]) => {
    const remove = () => {
      element.remove();
      adder.focus();
      changed();
    };
    const settings = input("arm.settings", "", {
      placeholder: '{"weights": {"title": 8}}',
      class: "code",
    });
    const element = h(
      "li",
      {},
      labelled(
        say("Arm", "실험군"),
        input("arm.name", name, { required: true, pattern: ".*\\D.*" }),
      ),
      labelled(
        say("Strategy", "전략"),
        select(strategies[surface], arm.strategy ?? "default", null, { name: "arm.strategy" }),
      ),
      labelled(
        say("Model", "모델"),
        select(versions, arm[VERSION_KEYS[surface]] ?? "", null, { name: "arm.version" }),
      ),
      labelled(say("Changed settings", "바꿀 설정"), settings),
      h("button", { type: "button", class: "plain", onclick: remove }, say("Remove", "삭제")),
    );
    return element;
  };
  const add = () => {
    list.append(armRow([`arm-${list.children.length + 1}`, {}]));
    changed();
  };
  const list = h("ol", { class: "arms" }, Object.entries(arms).map(armRow));
  const adder = h(
    "button",
    { type: "button", class: "plain", onclick: add },
    say("+ Another arm", "+ 실험군 추가"),
  );
  return [list, adder];
}

export function armsOf(typed) {
  const [names, strategies, versions, settings] = ["name", "strategy", "version", "settings"].map(
    (part) => typed.getAll(`arm.${part}`).map((value) => value.trim()),
  );
  if (new Set(names).size < names.length)
    throw new Error(say("Two arms have one name.", "이름이 같은 실험군이 있습니다."));
  const arm = (place) => ({
    strategy: strategies[place],
    settings: parsed(settings[place] || "{}"),
    ...(versions[place] && { [VERSION_KEYS[typed.get("surface")]]: Number(versions[place]) }),
  });
  return Object.fromEntries(names.map((name, place) => [name, arm(place)]));
}
