// The search box for any site. It appears where its script tag stands:
// <script type="module" src="https://SERVER/assets/box.js" data-collection="NAME"></script>

import { Api, Latest, MATCHING, suggestions } from "./api.js";
import { Combobox } from "./combobox.js";
import { fill, h } from "./dom.js";
import { Reading } from "./reading.js";
import { causeOf } from "./remarks.js";
import { START, addressOf } from "./state.js";
import { Visitor } from "./visitor.js";
import { wordsFor } from "./words.js";

const HITS = 5;
const SUGGESTIONS = 3;

class Box {
  #latest = new Latest();
  #status = h("p", { role: "status" });
  #combobox;

  constructor(script) {
    const { collection, key, lang } = script.dataset;
    const base = new URL(`../collections/${encodeURIComponent(collection)}/`, import.meta.url);
    this.api = new Api(base.href, key);
    this.words = wordsFor(lang || script.closest("[lang]")?.lang || navigator.language);

    const label = this.words.search;
    const input = h("input", {
      type: "search",
      maxlength: 500,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      placeholder: label,
      "aria-label": label,
      onfocus: () => this.#search(input.value),
      onblur: () => this.#close(),
      // The site's own shortcuts see only the host element, and would take this for no input.
      onkeydown: (event) => {
        event.stopPropagation();
        if (event.key === "Escape") this.#status.textContent = "";
      },
    });
    const list = h("div", { id: "options", "aria-label": this.words.suggestions });
    const form = h(
      "form",
      { role: "search", lang: this.words.language },
      h("div", { class: "field" }, input),
      h("div", { class: "panel" }, list, this.#status),
    );
    this.#combobox = new Combobox(input, list, {
      onType: (query) => input.matches(":focus") && this.#search(query),
      onSubmit: (query) => location.assign(this.#pageAddress({ query })),
    });
    const host = h("dotori-search", { "data-theme": script.dataset.theme });
    fill(host.attachShadow({ mode: "open" }), ["theme.css", "box.css"].map(styleSheet), form);
    if (document.body.contains(script)) script.after(host);
    else document.body.prepend(host);
  }

  #search(query) {
    if (!query.trim()) return this.#close();
    this.#latest.run(
      async (options) => {
        this.layout ??= await this.api.get(`layout?lang=${this.words.language}`);
        return Promise.all([
          this.api.post("search", { ...MATCHING, query, prefix: true, limit: HITS }, options),
          suggestions(this.api, this.layout, query, SUGGESTIONS, options).catch(() => []),
        ]);
      },
      ([results, texts]) => this.#show(query, results, texts),
      (error) => this.#say(causeOf(error, this.words)),
    );
  }

  #show(query, results, texts) {
    if (!results.total) return this.#say(this.words.nothing(query.trim()));
    const readings = results.hits.map((hit) => new Reading(hit, this));
    const fresh = texts.filter((text) => !readings.some(({ name }) => name === text));
    const suggestion = (text) =>
      h("a", { class: "suggestion", href: this.#pageAddress({ query: text }) }, text);
    const all = { class: "all", href: this.#pageAddress({ query, prefix: true }) };
    this.#combobox.show([
      ...fresh.map(suggestion),
      ...readings.map((reading) => this.#option(reading, query, results.request_id)),
      h("a", all, this.words.seeAll(results.total)),
    ]);
    fill(this.#status, this.words.count(results.total));
  }

  #option(reading, query, requestId) {
    const { hit, price, summary } = reading;
    const href = reading.url ?? this.#pageAddress({ query, prefix: true, open: hit.id });
    const onclick = () => new Visitor(this.api, this.layout).clicked(reading, requestId);
    const onauxclick = (event) => event.button === 1 && onclick();
    return h(
      "a",
      { class: "hit", href, onclick, onauxclick },
      this.layout.has_pictures && reading.picture(),
      h(
        "div",
        { class: "about" },
        h("b", {}, reading.title),
        hit.sponsored && h("small", {}, this.words.sponsored),
        summary && h("small", {}, summary),
      ),
      price && h("span", { class: "price" }, price),
    );
  }

  #say(message) {
    this.#combobox.close();
    fill(this.#status, message);
  }

  #close() {
    this.#latest.cancel();
    this.#say("");
  }

  #pageAddress(state) {
    const url = new URL(addressOf({ ...START, ...state }, this.words.language), this.api.base);
    if (this.api.key) url.hash = new URLSearchParams({ key: this.api.key });
    return url.href;
  }
}

const styleSheet = (name) => h("link", { rel: "stylesheet", href: new URL(name, import.meta.url) });

// A module runs once, however many tags name it.
for (const script of document.querySelectorAll("script[data-collection]")) {
  if (script.src === import.meta.url) new Box(script);
}
