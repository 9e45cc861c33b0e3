"""Answer one of a request's searches."""

import re
import time
from collections.abc import Mapping
from itertools import islice
from math import ceil
from typing import Any

from dotori.model.documents import Scalar
from dotori.model.requests import MAX_DEPTH, SearchRequest
from dotori.model.values import as_number
from dotori.results import Results
from dotori.server.access.caller import PUBLIC_LIMITS, Caller
from dotori.server.instantsearch.hits import hit_of, label_of, marked
from dotori.server.instantsearch.requests import Search
from dotori.server.pages.layout import layout_of

EVERY_VALUE = 2**31
"""A slider needs a field's least and greatest value, which may be its rarest."""


def answer(caller: Caller, search: Search) -> dict[str, Any]:
    started = time.perf_counter()
    fields = _facet_fields(caller, search)
    options = search.options(caller.name) | {"facets": fields}
    # A browser may call itself anyone. Its signed token, if it has one, says who it is.
    if not caller.is_public:
        options["user"] = search.user_token
    arguments = caller.arguments(SearchRequest.of(options))
    arguments["facet_limit"] = EVERY_VALUE
    results = caller.view.search(**arguments)
    reply = (
        _facet_hits(results, search) if search.type == "facet" else _page(results, search, caller)
    )
    if "*" in search.facets:
        reply["renderingContent"] = {"facetOrdering": {"facets": {"order": fields}}}
    milliseconds = round(1_000 * (time.perf_counter() - started))
    return reply | {"exhaustiveFacetsCount": not results.partial, "processingTimeMS": milliseconds}


def _facet_fields(caller: Caller, search: Search) -> list[str]:
    if search.type == "facet":
        return [str(search.facet)]
    named = [name for name in search.facets if name != "*"]
    if "*" in search.facets:
        layout = layout_of(caller.view, caller.collection.settings, "en")
        named += [facet.field for facet in layout.facets]
    return list(dict.fromkeys(named))


def _page(results: Results, search: Search, caller: Caller) -> dict[str, Any]:
    size = search.limit
    reach = PUBLIC_LIMITS["offset"] + size if caller.is_public else MAX_DEPTH
    most = search.max_values_per_facet
    facets = {field: counts for field, counts in results.facets.items() if counts}
    return {
        "index": search.index_name,
        "query": search.query,
        "params": "",
        "hits": [hit_of(hit, search) for hit in results],
        "nbHits": results.total,
        "exhaustiveNbHits": not results.partial,
        "page": search.page,
        "nbPages": size and min(ceil(results.total / size), reach // size),
        "hitsPerPage": size,
        "facets": {
            field: {label_of(value): count for value, count in islice(counts.items(), most)}
            for field, counts in facets.items()
        },
        "facets_stats": {field: s for field, counts in facets.items() if (s := _stats(counts))},
        "queryID": results.request_id,
        "_dotori": {"corrected": results.corrected, "dropped": results.dropped},
    }


def _stats(counts: Mapping[Scalar, int]) -> dict[str, float] | None:
    numbers = [(n, count) for v, count in counts.items() if (n := as_number(v)) is not None]
    if not numbers:
        return None
    total = sum(number * count for number, count in numbers)
    mean = total / sum(count for _, count in numbers)
    return {"min": min(numbers)[0], "max": max(numbers)[0], "avg": mean, "sum": total}


def _facet_hits(results: Results, search: Search) -> dict[str, Any]:
    """The commonest values in which a word starts with what was typed. Hangul may be inside one."""
    typed = search.facet_query.strip()
    start = "" if re.match("[가-힣]", typed) else r"(?<!\w)"
    sought = re.compile(start + re.escape(typed), re.IGNORECASE)
    (counts,) = results.facets.values()
    labels = ((label_of(value), count) for value, count in counts.items())
    found = (
        {
            "value": label,
            "highlighted": marked(label, [match.span()] if typed else [], search),
            "count": count,
        }
        for label, count in labels
        if (match := sought.search(label))
    )
    return {"facetHits": list(islice(found, search.max_facet_hits))}
