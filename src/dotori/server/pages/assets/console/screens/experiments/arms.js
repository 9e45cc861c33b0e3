// The arms of a plan, as rows of a form.

import { h } from "../../../dom.js";
import { say } from "../../language.js";
import { action } from "../../parts/actions.js";
import { input, labelled, parsed, select } from "../../parts/controls.js";

const NO_RANKER = "none";

export function armRows(surface, strategies, models) {
  const trained = (surface === "search" ? models.ranker : models.recommender).map(
    ({ version }) => version,
  );
  const versions = [
    ["", say("The live one", "현재 모델")],
    ...trained.map((version) => [version, `v${version}`]),
    ...(surface === "search" ? [[NO_RANKER, say("None", "사용 안 함")]] : []),
  ];
  const changed = () => list.dispatchEvent(new Event("change", { bubbles: true }));
  const armRow = (arm) => {
    const remove = () => {
      element.remove();
      adder.focus();
      changed();
    };
    const element = h(
      "li",
      {},
      fieldsOf(arm, strategies[surface], versions),
      action(say("Remove", "삭제"), remove, { class: "plain" }),
    );
    return element;
  };
  const add = () => {
    list.append(armRow({ name: `arm-${list.children.length + 1}` }));
    changed();
  };
  const list = h("ol", { class: "arms" }, firstArms(surface, trained).map(armRow));
  const adder = action(say("+ Another arm", "+ 실험군 추가"), add, { class: "plain" });
  return [list, adder];
}

/** The likeliest question is whether the latest training has helped. */
function firstArms(surface, [live, earlier]) {
  const trained = (version) => ({ name: `v${version}`, version });
  if (surface === "search" && live)
    return [{ name: "untrained", version: NO_RANKER }, trained(live)];
  if (earlier) return [trained(earlier), trained(live)];
  const strategy = surface === "search" ? "bm25" : "trending";
  return [{ name: "control" }, { name: "candidate", strategy }];
}

function fieldsOf({ name, strategy = "default", version = "" }, strategies, versions) {
  const example = { placeholder: '{"weights": {"title": 8}}', class: "code" };
  return [
    // JavaScript would put an arm with a number for a name first, where the control belongs.
    labelled(say("Arm", "실험군"), input("arm.name", name, { required: true, pattern: ".*\\D.*" })),
    labelled(say("Strategy", "전략"), select(strategies, strategy, null, { name: "arm.strategy" })),
    labelled(say("Model", "모델"), select(versions, version, null, { name: "arm.version" })),
    labelled(say("Changed settings", "바꿀 설정"), input("arm.settings", "", example)),
  ];
}

export function armsOf(typed) {
  const column = (part) => typed.getAll(`arm.${part}`).map((value) => value.trim());
  const [names, strategies, versions, changes] = ["name", "strategy", "version", "settings"].map(
    column,
  );
  if (new Set(names).size < names.length) {
    throw new Error(say("Two arms have one name.", "이름이 같은 실험군이 있습니다."));
  }
  const arm = (place) => ({
    strategy: strategies[place],
    ...withVersion(typed.get("surface"), versions[place], parsed(changes[place] || "{}")),
  });
  return Object.fromEntries(names.map((name, place) => [name, arm(place)]));
}

function withVersion(surface, version, settings) {
  if (!version) return { settings };
  if (surface === "recommend") return { settings, recommender: Number(version) };
  const learning = { ...settings.learning, ranker: version !== NO_RANKER };
  return { settings: { ...settings, learning }, ranker: learning.ranker ? Number(version) : null };
}
