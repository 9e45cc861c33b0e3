// One collection, as every screen needs it: its API, and how to show its documents.

import { h } from "../dom.js";
import { Reading } from "../reading.js";
import { fetchHits } from "../searching.js";
import { wordsFor } from "../words.js";
import { language, say } from "./language.js";

const words = wordsFor(language);

export class Workspace {
  static async open(api) {
    const layout = await api.get(`layout?lang=${language}`);
    return Object.assign(new Workspace(), { api, layout, words });
  }

  reading(hit) {
    return new Reading(hit, this);
  }

  /** The documents of these ids, for `item`. */
  async readings(ids) {
    const hits = await fetchHits(this.api, [...new Set(ids)]);
    return new Map(hits.map((hit) => [hit.id, this.reading(hit)]));
  }

  /** A document in a list: its picture, its title and a line below. Without a reading, it is gone. */
  item(id, reading, below = id) {
    const { url, title } = reading ?? { title: say("Deleted", "삭제된 문서") };
    return h(
      "div",
      { class: "item" },
      reading && this.layout.has_pictures && reading.picture(),
      h(
        "div",
        {},
        url ? h("a", { href: url, target: "_blank", rel: "noreferrer" }, title) : h("b", {}, title),
        h("small", {}, below),
      ),
    );
  }

  /** Change some settings, by a merge patch. */
  configure(changes) {
    return this.api.send("PATCH", "settings", changes);
  }
}
