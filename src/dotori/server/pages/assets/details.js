// One document in a dialog, with those that it links to and those that are like it.

import { Latest, allows } from "./api.js";
import { fill, h } from "./dom.js";
import { hitList } from "./hits.js";
import { Reading } from "./reading.js";
import { causeOf } from "./remarks.js";
import { fetchHits } from "./searching.js";
import { fieldLabel, valueLabel } from "./words.js";

const MAX_TEXT_LENGTH = 50_000;
const MAX_LINKS = 12;
const MAX_FACTS = 20;
const MAX_FACT_LENGTH = 200;
const SIMILAR = 4;
const PLUMBING = ["links", "anchors", "headings", "currency", "modified"];

export class Details {
  #dialog;
  #page;
  #shown = null;
  #latest = new Latest();

  constructor(dialog, page) {
    [this.#dialog, this.#page] = [dialog, page];
    const leave = () => page.go({ open: null });
    dialog.addEventListener("cancel", leave);
    dialog.addEventListener("click", ({ target }) => target.matches("dialog, .close") && leave());
  }

  update() {
    const { state, words } = this.#page;
    if (state.open === this.#shown) return;
    this.#shown = state.open;
    this.#latest.cancel();
    if (!state.open) return this.#dialog.close();
    const heading = (text) => h("h2", { id: "details-title" }, text);
    this.#latest.run(
      (options) => this.#load(state.open, options),
      (content) => this.#show(content ?? heading(words.gone)),
      (error) => this.#show([heading(words.failed), h("p", {}, causeOf(error, words))]),
    );
  }

  #show(content) {
    fill(this.#dialog.querySelector("article"), content);
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#dialog.querySelector("button").focus();
    this.#dialog.scrollTop = 0;
  }

  async #load(id, options) {
    const page = this.#page;
    const [hit] = await fetchHits(page.api, [id], options);
    if (!hit) return null;
    const reading = new Reading(hit, page);
    const links = (reading.fields.get("links") ?? []).slice(0, MAX_LINKS);
    const linked = async () => ({ hits: await fetchHits(page.api, links, options) });
    const similar = async () =>
      allows(page.layout, "recommend") && page.api.post("similar", { id, limit: SIMILAR }, options);
    return [
      description(reading),
      laterList(page.words.linked, linked(), page),
      laterList(page.words.similar, similar(), page),
    ];
  }
}

/** A section that appears if its hits arrive, so that the document need not wait for them. */
function laterList(heading, coming, page) {
  const section = h("section", { hidden: true, "aria-label": heading });
  const show = (results) => {
    if (!results?.hits?.length) return;
    fill(section, h("h2", {}, heading), hitList(results, "strip", page)).hidden = false;
  };
  coming.then(show, () => {});
  return section;
}

function description(reading) {
  const { hit, price, url, words } = reading;
  return h(
    "div",
    { class: "overview" },
    hit.image && reading.picture(),
    h(
      "div",
      {},
      h("h2", { id: "details-title" }, reading.name),
      price && h("p", {}, h("b", { class: "price" }, price)),
      url && h("p", {}, h("a", { href: url }, `${words.open}: ${reading.place}`)),
      reading.bodies.map((field) => paragraphs(String(reading.value(field)), reading)),
      h("dl", {}, facts(reading)),
    ),
  );
}

function paragraphs(whole, reading) {
  const text = whole.length > MAX_TEXT_LENGTH ? `${whole.slice(0, MAX_TEXT_LENGTH)} …` : whole;
  if (["code", "log"].includes(reading.value("type"))) return h("pre", {}, text);
  const headings = reading.values("headings");
  return text
    .split("\n")
    .filter((line, place) => line.trim() && (place || line !== reading.name))
    .map((line) => h(headings.includes(line) ? "h3" : "p", {}, line));
}

/** The short fields that are not shown elsewhere. */
function facts(reading) {
  const { fields, hit, layout, words } = reading;
  const shown = [...PLUMBING, ...reading.bodies, layout.title_field, layout.price_field];
  const names = new Set([...fields.keys()].map((name) => name.replace(/_(en|ko)$/, "")));
  return [...names]
    .filter((name) => !shown.includes(name))
    .map((name) => [
      name,
      reading
        .values(name)
        .map((value) => valueLabel(value, words))
        .join(", "),
    ])
    .filter(([, text]) => text && text.length <= MAX_FACT_LENGTH)
    .filter(([, text]) => text !== hit.image && text !== hit.url)
    .slice(0, MAX_FACTS)
    .map(([name, text]) => [h("dt", {}, fieldLabel(name, words)), h("dd", {}, text)]);
}
