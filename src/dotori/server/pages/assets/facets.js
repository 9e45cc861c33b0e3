// The facets beside the results, and the picked values above them.

import { fill, h } from "./dom.js";
import { rangeOf } from "./state.js";
import { amount, fieldLabel, valueLabel } from "./words.js";

const SHOWN = 6;

export class Facets {
  #form;
  #page;
  #counts = new Map();
  #unfolded = new Set();

  constructor(form, page) {
    [this.#form, this.#page] = [form, page];
    form.addEventListener("submit", (event) => event.preventDefault());
  }

  show(counts = this.#counts) {
    this.#counts = counts;
    const focused = this.#form.contains(document.activeElement) && document.activeElement.name;
    fill(
      this.#form,
      this.#page.layout.facets.map((facet) => this.#group(facet)),
    );
    if (focused) this.#form.elements.namedItem(focused)?.focus({ preventScroll: true });
  }

  /** A chip for each picked value, which removes it. */
  chips() {
    const { state, layout, words } = this.#page;
    const chips = state.picks.map((pick) => {
      const facet = layout.facets.find(({ field }) => field === pick[0]);
      const label = `${fieldLabel(facet.field, words)}: ${this.#label(facet, pick[1])}`;
      const rest = { picks: state.picks.filter((other) => other !== pick), page: 1 };
      return this.#page.link(rest, { class: "chip", "aria-label": words.remove(label) }, label);
    });
    const clear = this.#page.link({ picks: [], page: 1 }, {}, words.clearFilters);
    return chips.length ? [chips, clear] : [];
  }

  #group(facet) {
    const { field, edges } = facet;
    const { state, words } = this.#page;
    const picked = this.#picked(field);
    const counts = new Map(Object.entries(this.#counts.get(field) ?? {}));
    const found = [...counts.keys()].filter((value) => value && counts.get(value));
    if (!edges) found.sort((a, b) => counts.get(b) - counts.get(a));
    // One value offers no choice, but a group that vanished at a click would move the others.
    const enough = edges || state.picks.length ? 1 : 2;
    if (!picked.length && found.length < enough) return null;

    const values = [
      ...new Set([...found, ...picked.filter((value) => !edges || counts.has(value))]),
    ];
    const isUnfolded = this.#unfolded.has(field);
    const room = values.length > SHOWN + 1 ? SHOWN : values.length;
    const few = values.filter((value, place) => place < room || picked.includes(value));
    const fold = () => {
      this.#unfolded[isUnfolded ? "delete" : "add"](field);
      this.show();
    };
    const more = { type: "button", class: "plain", name: `more:${field}`, onclick: fold };
    return h(
      "fieldset",
      {},
      h("legend", {}, fieldLabel(field, words)),
      (isUnfolded ? values : few).map((value) =>
        this.#choice(facet, value, counts.get(value) ?? 0),
      ),
      few.length < values.length &&
        h("button", more, isUnfolded ? words.fewer : words.more(values.length - few.length)),
      edges &&
        this.#ownRange(
          field,
          picked.find((value) => !counts.has(value)),
        ),
    );
  }

  #choice(facet, value, count) {
    const { field } = facet;
    const onchange = ({ target }) => {
      const others = this.#picked(field).filter((other) => other !== value);
      this.#pick(field, target.checked ? [...others, value] : others);
    };
    const checked = this.#picked(field).includes(value);
    return h(
      "label",
      {},
      h("input", { type: "checkbox", name: `pick:${field}=${value}`, checked, onchange }),
      h("span", {}, this.#label(facet, value)),
      h("small", {}, count.toLocaleString()),
    );
  }

  #ownRange(field, current) {
    const { words } = this.#page;
    const range = rangeOf(current ?? "");
    const apply = () => {
      const text = `${low.value}..=${high.value}`;
      this.#pick(field, rangeOf(text) ? [text] : []);
    };
    const end = (name, value) =>
      h("input", {
        type: "number",
        step: "any",
        name: `${name}:${field}`,
        value,
        placeholder: words[name],
        "aria-label": words[name],
        onkeydown: (event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          apply();
        },
      });
    const [low, high] = [end("least", range?.low), end("most", range?.high)];
    const button = h(
      "button",
      { type: "button", name: `apply:${field}`, onclick: apply },
      words.apply,
    );
    return h("div", { class: "range" }, low, high, button);
  }

  #label({ field, edges }, value) {
    const { layout, words } = this.#page;
    if (!edges) return valueLabel(value, words);
    const { low, high, closed } = rangeOf(value) ?? {};
    const shown = (end) =>
      field === layout.price_field ? amount(end, layout.currency, words) : end;
    if (low == null) return words[closed ? "upTo" : "under"](shown(high));
    return high == null ? words.from(shown(low)) : `${shown(low)} – ${shown(high)}`;
  }

  #picked(field) {
    return this.#page.state.picks.filter(([name]) => name === field).map(([, value]) => value);
  }

  #pick(field, values) {
    const others = this.#page.state.picks.filter(([name]) => name !== field);
    this.#page.go({ picks: [...others, ...values.map((value) => [field, value])], page: 1 });
  }
}
