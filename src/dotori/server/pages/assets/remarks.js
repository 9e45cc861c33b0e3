// What stands around the hits, or in their place: corrections, page numbers, and bad news.

import { Refusal } from "./api.js";
import { h } from "./dom.js";

export function remarks({ corrected, dropped, partial, total }, page) {
  const { state, words } = page;
  const warning = partial && h("p", { role: "alert" }, words.partial);
  if (!total) return [warning];
  const asTyped = words.insteadOf(h("b", {}, state.query));
  return [
    warning,
    corrected &&
      h(
        "p",
        {},
        words.corrected(h("b", {}, corrected)),
        " ",
        page.link({ exact: true, page: 1 }, {}, asTyped),
      ),
    dropped.length > 0 && h("p", {}, words.dropped(h("s", {}, dropped.join(" ")))),
  ];
}

export function pager(last, page) {
  const { state, words } = page;
  if (last === 1) return [];
  const to = (number, attributes, label) => page.link({ page: number }, attributes, label);
  const near = [1, state.page - 1, state.page, state.page + 1, last];
  const numbers = [...new Set(near)].filter((number) => number >= 1 && number <= last);
  return [
    state.page > 1 && to(state.page - 1, { rel: "prev" }, words.previous),
    numbers.map((number, place) => [
      number > numbers[place - 1] + 1 && h("span", { "aria-hidden": "true" }, "…"),
      to(number, { "aria-current": number === state.page && "page" }, String(number)),
    ]),
    state.page < last && to(state.page + 1, { rel: "next" }, words.next),
  ];
}

export function nothingFound(page) {
  const { state, words } = page;
  const query = state.query.trim();
  const advice = query ? words.tryOtherWords : words.noDocuments;
  return h(
    "div",
    { class: "message" },
    h("h2", {}, words.nothing(query)),
    h("p", {}, state.picks.length ? words.tryFewerFilters : advice),
    state.picks.length > 0 && page.link({ picks: [], page: 1 }, {}, words.clearFilters),
  );
}

export function failure(error, retry, words) {
  return h(
    "div",
    { class: "message", role: "alert" },
    h("h2", {}, words.failed),
    h("p", {}, causeOf(error, words)),
    h("button", { class: "primary", onclick: retry }, words.retry),
  );
}

export function causeOf(error, words) {
  if (!(error instanceof Refusal)) return words.offline;
  return error.status === 429 ? words.busy : error.message;
}
