// The grades of one query's hits, in a stored judgment set.

import { h } from "../../../dom.js";
import { route } from "../../address.js";
import { say } from "../../language.js";
import { formDialog } from "../../parts/actions.js";
import { input, labelled, select } from "../../parts/controls.js";
import { toast } from "../../parts/overlays.js";
import { reasonOf } from "../../parts/region.js";

export const CUTOFF = 10;

const SET_NAME = "[\\p{L}\\d_][\\p{L}\\d_.\\-]*";
const GRADES = [
  say("Wrong", "무관"),
  say("Marginal", "조금 관련"),
  say("Good", "좋음"),
  say("Perfect", "완벽"),
];

/** It sends "change" whenever a grade changes. */
export class Grading extends EventTarget {
  #saving = Promise.resolve();

  static async load(api, set, query, options) {
    const path = route`judgments/${set}`;
    // A set exists from its first grade on.
    const { grades } = await api.get(path, options).catch((error) => {
      if (error.status !== 404) throw error;
      return { grades: {} };
    });
    const known = new Map(Object.entries(new Map(Object.entries(grades)).get(query) ?? {}));
    return Object.assign(new Grading(), { api, path, query, grades: known });
  }

  /** As `evaluate` computes it. Null until some document is relevant. */
  ndcg(hits) {
    const dcg = (gains) =>
      gains.slice(0, CUTOFF).reduce((sum, gain, place) => sum + gain / Math.log2(place + 2), 0);
    const ideal = dcg([...this.grades.values()].sort((a, b) => b - a));
    return ideal ? dcg(hits.map(({ id }) => this.grades.get(id) ?? 0)) / ideal : null;
  }

  /** Pressing the chosen grade takes it back. */
  buttons(id, name) {
    const button = (title, grade) =>
      h("button", { title, onclick: () => this.#toggle(id, grade) }, grade);
    const buttons = GRADES.map(button);
    this.watch(() =>
      buttons.forEach((each, grade) => (each.ariaPressed = String(this.grades.get(id) === grade))),
    );
    return h(
      "div",
      { class: "grades", role: "group", "aria-label": `${say("Grade", "평가")}: ${name}` },
      buttons,
    );
  }

  watch(update) {
    this.addEventListener("change", update);
    update();
  }

  /** Saves wait for each other, so that quick presses are stored in their order. */
  #toggle(id, pressed) {
    const save = async () => {
      const grade = this.grades.get(id) === pressed ? null : pressed;
      await this.api.send("PATCH", this.path, { [this.query]: { [id]: grade } });
      if (grade === null) this.grades.delete(id);
      else this.grades.set(id, grade);
      this.dispatchEvent(new Event("change"));
    };
    this.#saving = this.#saving
      .then(save)
      .catch((error) => toast(reasonOf(error), { isBad: true }));
  }
}

export function setChooser(sets, chosen, onChange) {
  const title = say("New set…", "새 세트…");
  const ask = () => {
    const box = input("name", "", { required: true, maxlength: 64, pattern: SET_NAME });
    const hint = say("Letters, digits, dots and dashes", "글자, 숫자, 점, 하이픈");
    const field = labelled(say("Name", "이름"), box, hint);
    return formDialog(title, field, (typed) => typed.get("name"), {
      button: say("Create", "만들기"),
    });
  };
  const choose = async (name) => {
    chosen = name || (await ask()) || chosen;
    const isListed = [...chooser.options].some(({ value }) => value === chosen);
    if (!isListed) chooser.add(new Option(chosen), 0);
    onChange((chooser.value = chosen));
  };
  const chooser = select(
    [...new Set([...sets.map(({ name }) => name), chosen]), ["", title]],
    chosen,
    choose,
  );
  return chooser;
}
