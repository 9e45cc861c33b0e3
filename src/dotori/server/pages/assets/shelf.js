// Recommendations above the results, while nothing is being searched for.

import { Latest, allows } from "./api.js";
import { fill, h } from "./dom.js";
import { hitList } from "./hits.js";

const LENGTH = 5;
const PERSONAL = ["bought", "rated", "carted", "viewed", "named", "taste"];
const POPULAR = ["trending", "popular", "top_rated"];

export class Shelf {
  #section;
  #page;
  #latest = new Latest();

  constructor(section, page) {
    [this.#section, this.#page] = [section, page];
  }

  update() {
    const { api, layout, state, visitor } = this.#page;
    const isBrowsing = !state.query.trim() && !state.picks.length && state.page === 1;
    if (!isBrowsing || !allows(layout, "recommend")) {
      this.#latest.cancel();
      this.#section.hidden = true;
    } else if (!state.open) {
      const history = visitor.history.map(([id]) => id);
      const request = { limit: LENGTH, ...(history.length && { history }) };
      this.#latest.run(
        (options) => api.post("recommend", request, options),
        (results) => this.#show(results),
      );
    }
  }

  /** The heading says what the list is. One that is neither personal nor popular is not shown. */
  #show(results) {
    const { visitor, words } = this.#page;
    const has = (kinds) => results.hits.some((hit) => kinds.includes(hit.reason_kind));
    const forget = () => {
      visitor.forget();
      this.update();
    };
    this.#section.hidden = !has(PERSONAL) && !has(POPULAR);
    fill(
      this.#section,
      h("h2", {}, has(PERSONAL) ? words.forYou : words.popular),
      visitor.history.length > 0 && h("button", { class: "plain", onclick: forget }, words.forget),
      hitList(results, "strip", this.#page),
    );
  }
}
