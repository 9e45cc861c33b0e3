// Turn the page's state into search requests.

import { MATCHING } from "./api.js";
import { rangeOf } from "./state.js";

const FACET_LIMIT = 100;
const MAX_OFFSET = 10_000;

export const pageSize = (layout) => (layout.has_pictures ? 24 : 10);

export const lastPage = (total, layout) =>
  Math.max(Math.ceil(Math.min(total, MAX_OFFSET) / pageSize(layout)), 1);

export async function search(api, layout, state, options) {
  const common = {
    ...MATCHING,
    query: state.query,
    prefix: state.prefix,
    facet_limit: FACET_LIMIT,
    ...(state.exact && { typos: false }),
  };
  const main = {
    ...common,
    ...counting(layout.facets),
    filter: filterOf(state.picks, layout.facets),
    sort: layout.sorts.find(({ name }) => name === state.sort)?.sort,
    limit: pageSize(layout),
    offset: Math.min((state.page - 1) * pageSize(layout), MAX_OFFSET),
  };
  // A facet's values combine by OR, so it is counted as if none of its own were picked.
  const recounts = layout.facets
    .filter((facet) => state.picks.some(([field]) => field === facet.field))
    .map((facet) => {
      const others = layout.facets.filter((other) => other !== facet);
      return { ...common, ...counting([facet]), filter: filterOf(state.picks, others), limit: 0 };
    });
  const replies = await Promise.all(
    [main, ...recounts].map((request) => api.post("search", request, options)),
  );
  const facets = new Map(replies.flatMap((reply) => Object.entries(reply.facets)));
  return { ...replies[0], facets };
}

/** The hits with these ids, in their order. */
export async function fetchHits(api, ids, options) {
  if (!ids.length) return [];
  const request = { filter: `id IN [${ids.map(quoted)}]`, limit: ids.length };
  const { hits } = await api.post("search", request, options);
  return ids.flatMap((id) => hits.filter((hit) => hit.id === String(id)));
}

function counting(facets) {
  const ranged = facets.filter(({ edges }) => edges);
  return {
    facets: facets.filter(({ edges }) => !edges).map(({ field }) => field),
    ranges: Object.fromEntries(ranged.map(({ field, edges }) => [field, edges])),
  };
}

function filterOf(picks, facets) {
  const clauses = facets.flatMap(({ field, edges }) => {
    const values = picks.filter(([picked]) => picked === field).map(([, value]) => value);
    if (!values.length) return [];
    if (!edges) return `${quoted(field)} IN [${values.flatMap(literals)}]`;
    return `(${values.map((range) => within(quoted(field), rangeOf(range))).join(" OR ")})`;
  });
  return clauses.join(" AND ") || undefined;
}

function within(field, { low, high, closed }) {
  const below = closed ? "<=" : "<";
  const tests = [low != null && `${field} >= ${low}`, high != null && `${field} ${below} ${high}`];
  return `(${tests.filter(Boolean).join(" AND ")})`;
}

/** JSON's keys are all strings, so the facet value "true" or "1.5" may stand for either type. */
function literals(value) {
  const isBare = /^(true|false|-?(0|[1-9]\d*)\.\d*[1-9])$/.test(value);
  return isBare ? [quoted(value), value] : [quoted(value)];
}

const quoted = (text) => `"${String(text).replace(/["\\]/g, "\\$&")}"`;
