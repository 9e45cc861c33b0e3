// What the visitor has clicked. It stays in the browser, and is sent only to get recommendations.

import { allows } from "./api.js";

const REMEMBERED = 20;

export class Visitor {
  #api;
  #layout;
  #name;

  constructor(api, layout) {
    [this.#api, this.#layout, this.#name] = [api, layout, `dotori:${api.base}`];
  }

  /** [id, title] pairs, the oldest first. */
  get history() {
    return stored("localStorage", this.#name) ?? [];
  }

  clicked({ hit, name }, requestId) {
    const earlier = this.history.filter(([id]) => id !== hit.id);
    const history = [...earlier, [hit.id, name]].slice(-REMEMBERED);
    if (allows(this.#layout, "recommend")) store("localStorage", this.#name, history);
    if (!allows(this.#layout, "events")) return;
    const click = { type: "click", item: hit.id, request_id: requestId };
    // The click may leave the page, and a lost one is no reason to trouble the visitor.
    this.#api.post("events", [click], { keepalive: true }).catch(() => {});
  }

  /** The title as the visitor saw it, in the visitor's language. */
  titleOf({ id, title }) {
    return new Map(this.history).get(id) ?? title ?? id;
  }

  forget() {
    store("localStorage", this.#name, null);
  }
}

// A browser that blocks storage throws, and the page works on without a memory.

export function stored(storage, name) {
  try {
    return JSON.parse(window[storage].getItem(name));
  } catch {
    return null;
  }
}

export function store(storage, name, value) {
  try {
    window[storage].setItem(name, JSON.stringify(value));
  } catch {}
}
