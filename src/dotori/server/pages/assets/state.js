// All that the page shows follows from its state, which lives in the URL.

const PICK = "f.";

export const START = {
  query: "",
  /** The last word may be unfinished. */
  prefix: false,
  /** Search for the query as it was typed, with no respelling. */
  exact: false,
  /** [field, value] pairs. */
  picks: [],
  sort: "",
  page: 1,
  /** The id of the document that is open. */
  open: null,
};

/** Whatever the layout does not offer is ignored, so an old or edited address still works. */
export function stateFrom(search, layout) {
  const parameters = new URLSearchParams(search);
  const sort = parameters.get("sort");
  return {
    query: parameters.get("q") ?? "",
    prefix: parameters.has("prefix"),
    exact: parameters.has("exact"),
    picks: layout.facets.flatMap(({ field, edges }) =>
      [...new Set(parameters.getAll(PICK + field))]
        .filter((value) => !edges || rangeOf(value))
        .map((value) => [field, value]),
    ),
    sort: layout.sorts.some(({ name }) => name === sort) ? sort : "",
    page: Math.max(parseInt(parameters.get("page")) || 1, 1),
    open: parameters.get("doc"),
  };
}

export function addressOf(state, language) {
  const parameters = [
    ["q", state.query],
    ["prefix", state.query && state.prefix && 1],
    ["exact", state.exact && 1],
    ...state.picks.map(([field, value]) => [PICK + field, value]),
    ["sort", state.sort],
    ["page", state.page > 1 && state.page],
    ["doc", state.open],
    ["lang", language],
  ];
  const search = String(new URLSearchParams(parameters.filter(([, value]) => value)));
  return search ? `page?${search}` : "page";
}

/** "10..20" leaves out 20, "10..=20" takes it in, and either end may be missing. */
export function rangeOf(text) {
  const [, low, closed, high] = /^(-?\d+(?:\.\d+)?)?\.\.(=?)(-?\d+(?:\.\d+)?)?$/.exec(text) ?? [];
  return low || high ? { low: low && +low, high: high && +high, closed: !!closed } : null;
}
