// A search client for InstantSearch. See docs/instantsearch.md.

import { Api } from "./api.js";

// What search-insights calls each kind of event.
const EVENTS = {
  clickedObjectIDs: { eventType: "click" },
  viewedObjectIDs: { eventType: "view" },
  convertedObjectIDs: { eventType: "conversion" },
  addedToCartObjectIDs: { eventType: "conversion", eventSubtype: "addToCart" },
  purchasedObjectIDs: { eventType: "conversion", eventSubtype: "purchase" },
};

/**
 * `key` is a public key or a user token, or a function that gives one for a collection's name.
 * `server` is needed only if this file was copied away from it.
 */
export function createClient({ key, server = new URL("..", import.meta.url) } = {}) {
  async function post(collection, route, body, options) {
    const root = String(server).replace(/\/?$/, "/");
    const base = new URL(`${root}collections/${encodeURIComponent(collection)}/`, globalThis.location);
    const api = new Api(base, typeof key === "function" ? await key(collection) : key);
    return api.post(`instantsearch/${route}`, body, options);
  }

  async function search(requests) {
    const results = [];
    const sent = byCollection(requests, "indexName").map(async ([collection, places]) => {
      const reply = await post(collection, "queries", { requests: places.map((n) => requests[n]) });
      places.forEach((place, n) => (results[place] = reply.results[n]));
    });
    await Promise.all(sent);
    return { results };
  }

  /** Stands in for search-insights, so that nothing is loaded from Algolia or sent to it. */
  function insights(method, payload) {
    const kind = EVENTS[method.replace(/AfterSearch$/, "")];
    const given = method === "sendEvents" ? payload : kind ? [{ ...kind, ...payload }] : [];
    // The server knows what each list showed.
    const events = given.filter((event) => event.objectIDs && event.eventName !== "Hits Viewed");
    const sent = byCollection(events, "index").map(([collection, places]) =>
      // A click may leave the page.
      post(collection, "events", { events: places.map((n) => events[n]) }, { keepalive: true }),
    );
    return Promise.all(sent).catch((error) => console.warn(`Dotori lost an event: ${error}`));
  }

  return { search, insights };
}

/** Each collection's name, with the places of its entries. */
function byCollection(entries, field) {
  const names = entries.map((entry) => String(entry[field]).split("/")[0]);
  const placesOf = (name) => [...names.keys()].filter((place) => names[place] === name);
  return [...new Set(names)].map((name) => [name, placesOf(name)]);
}
