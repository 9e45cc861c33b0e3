// The search page at work: it holds the state, and keeps the URL and every part in step with it.

import { Latest, suggestions } from "./api.js";
import { Combobox } from "./combobox.js";
import { Details } from "./details.js";
import { fill, h, isPlainClick } from "./dom.js";
import { Facets } from "./facets.js";
import { hitList } from "./hits.js";
import { failure, nothingFound, pager, remarks } from "./remarks.js";
import { lastPage, search } from "./searching.js";
import { Shelf } from "./shelf.js";
import { START, addressOf, stateFrom } from "./state.js";
import { Visitor } from "./visitor.js";

const SUGGESTIONS = 5;

const $ = (id) => document.getElementById(id);

export class Finder {
  #searches = new Latest();
  #suggestions = new Latest();
  #namesLanguage = new URLSearchParams(location.search).has("lang");
  #searched = null;
  #isTyping = false;
  #box;
  #facets;
  #parts;

  constructor(api, layout, words) {
    Object.assign(this, { api, layout, words, visitor: new Visitor(api, layout) });
    this.#box = new Combobox($("query"), $("suggestions"), {
      onType: (query) => this.#type(query),
      onSubmit: (query) => this.#ask(query),
    });
    this.#facets = new Facets($("facets"), this);
    this.#parts = [new Shelf($("shelf"), this), new Details($("details"), this)];
    this.#setUpControls();
    addEventListener("popstate", () => this.#restore());

    const typedEarly = $("query").value;
    this.state = stateFrom(location.search, layout);
    if (typedEarly && !this.state.query) this.#type(typedEarly);
    else this.#restore();
  }

  /** Change the state. A run of typing is one step of the browser's history. */
  go(changes, { typing = false, replace = typing && this.#isTyping } = {}) {
    const before = this.#address(this.state);
    this.state = { ...this.state, ...changes };
    this.#isTyping = typing;
    const address = this.#address(this.state);
    if (address !== before) history[replace ? "replaceState" : "pushState"](null, "", address);
    this.#update();
  }

  /** A real link to another state, which a plain click follows without loading the page. */
  link(changes, attributes, ...children) {
    const onclick = (event) => {
      if (!isPlainClick(event)) return;
      event.preventDefault();
      if ("query" in changes) this.#box.text = changes.query;
      // New results replace this link, so the focus moves to them.
      if (!("open" in changes)) $("results").focus({ preventScroll: true });
      if ("page" in changes) scrollTo(0, 0);
      this.go(changes);
    };
    const href = this.#address({ ...this.state, ...changes });
    return h("a", { ...attributes, href, onclick }, children);
  }

  #setUpControls() {
    const { layout, words } = this;
    const sorts = layout.sorts.map(({ name }) => h("option", { value: name }, words.sorts[name]));
    fill($("sort"), h("option", { value: "" }, words.sorts.relevance), sorts);
    $("sort").onchange = () => this.go({ sort: $("sort").value, page: 1 });
    $("filters").onclick = () => {
      $("filters").ariaExpanded = String($("facets").classList.toggle("open"));
    };
    $("home").href = this.#address(START);
    const example = (query) =>
      h("button", { type: "button", onclick: () => this.#ask(query) }, query);
    fill($("examples"), words.tryThese, layout.examples.map(example));
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target.matches("input") || this.state.open) return;
      event.preventDefault();
      $("query").select();
    });
  }

  #type(query) {
    this.go({ query, prefix: true, exact: false, page: 1 }, { typing: true });
    const option = (text) => h("div", { onclick: () => this.#ask(text) }, text);
    this.#suggestions.run(
      (options) => suggestions(this.api, this.layout, query, SUGGESTIONS, options),
      (texts) => this.#box.show(texts.map(option)),
      () => this.#box.close(),
    );
  }

  #ask(query) {
    this.#stopSuggesting();
    if (query !== $("query").value) this.#box.text = query;
    // A phone's keyboard would hide the results.
    if (matchMedia("(pointer: coarse)").matches) $("query").blur();
    else $("query").focus();
    this.go({ query, prefix: false, exact: false, page: 1 }, { replace: this.#isTyping });
  }

  #restore() {
    this.#stopSuggesting();
    this.#isTyping = false;
    this.state = stateFrom(location.search, this.layout);
    this.#box.text = this.state.query;
    this.#update();
  }

  #stopSuggesting() {
    this.#suggestions.cancel();
    this.#box.close();
  }

  /** The picked values may be translations, so an address that has some names its language. */
  #address(state) {
    return addressOf(state, (this.#namesLanguage || state.picks.length) && this.words.language);
  }

  #update() {
    const { state, layout, words } = this;
    document.title = [state.query.trim(), layout.title].filter(Boolean).join(" – ");
    $("language").href = addressOf(state, $("language").lang);
    $("examples").hidden = !layout.examples.length || (state.prefix && state.query !== "");
    $("sort").value = state.sort;
    $("filters").textContent =
      words.filters + (state.picks.length ? ` · ${state.picks.length}` : "");
    for (const part of this.#parts) part.update();
    const wanted = addressOf({ ...state, open: null });
    if (wanted !== this.#searched) this.#search();
    this.#searched = wanted;
  }

  #search() {
    $("results").ariaBusy = "true";
    this.#searches.run(
      (options) => search(this.api, this.layout, this.state, options),
      (results) => this.#show(results),
      (error) => this.#fail(error),
    );
  }

  #show(results) {
    const { state, layout, words } = this;
    const last = lastPage(results.total, layout);
    if (state.page > last) return this.go({ page: last }, { replace: true });
    const kind = layout.has_pictures ? "cards" : "rows";
    const summary = [words.count(results.total), state.page > 1 && words.onPage(state.page)];
    this.#facets.show(results.facets);
    $("sort").hidden = !layout.sorts.length || !results.total;
    $("filters").hidden = !$("facets").childElementCount;
    fill($("summary"), summary.filter(Boolean).join(" · "));
    fill($("remarks"), remarks(results, this));
    fill($("picked"), this.#facets.chips());
    fill($("hits"), results.total ? hitList(results, kind, this) : nothingFound(this));
    fill($("pager"), pager(last, this));
    $("results").ariaBusy = "false";
  }

  #fail(error) {
    this.#searched = null;
    for (const id of ["summary", "remarks", "pager"]) fill($(id));
    fill(
      $("hits"),
      failure(error, () => this.#update(), this.words),
    );
    $("results").ariaBusy = "false";
  }
}
