// One collection's HTTP API.

/** As the page and the box search: every word, or else as many as some document has. */
export const MATCHING = { match: "all", relax: true };

export class Refusal extends Error {
  constructor(status, message, code) {
    super(message);
    Object.assign(this, { status, code });
  }
}

export class Api {
  /** `base` ends in /collections/NAME/. A published collection needs no key. */
  constructor(base, key) {
    this.base = base;
    this.key = key;
  }

  get(route, options) {
    return this.send("GET", route, undefined, options);
  }

  getAll(routes, options) {
    return Promise.all(routes.map((route) => this.get(route, options)));
  }

  post(route, body, options) {
    return this.send("POST", route, body, options);
  }

  /** The body is a file, or else a value to send as JSON. */
  async send(method, route, value, options) {
    // With no Content-Type this is text/plain, which spares another site a preflight request.
    const body = value instanceof Blob ? value : JSON.stringify(value);
    const headers = this.key ? { Authorization: `Bearer ${this.key}` } : {};
    const reply = await fetch(new URL(route, this.base), { method, headers, body, ...options });
    if (reply.ok) return reply.status === 204 ? null : reply.json();
    const { error } = (await reply.json().catch(() => null)) ?? {};
    throw new Refusal(reply.status, error?.message ?? reply.statusText, error?.code);
  }
}

/** Runs one piece of work at a time. Starting another silences the last, however late it ends. */
export class Latest {
  #controller;

  async run(work, succeed, fail = () => {}) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    let outcome;
    try {
      outcome = await work({ signal });
    } catch (error) {
      if (!signal.aborted) fail(error);
      return;
    }
    if (!signal.aborted) succeed(outcome);
  }

  cancel() {
    this.#controller?.abort();
  }
}

export async function suggestions(api, layout, query, limit, options) {
  if (!query.trim() || !allows(layout, "suggest")) return [];
  const reply = await api.post("suggest", { query, limit }, options);
  return reply.suggestions.filter((text) => text !== query.trim());
}

export const allows = (layout, action) => layout.actions?.includes(action) ?? true;
