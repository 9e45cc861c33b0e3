"""Facets as they are shown: values by count, and numeric ranges by name."""

import heapq
from itertools import pairwise

from dotori.model.documents import Scalar
from dotori.model.requests import SearchRequest
from dotori.model.retrieval import Matches
from dotori.model.values import sort_key
from dotori.results import Facets


def facets_of(matches: Matches, request: SearchRequest) -> Facets:
    facets: Facets = {}
    for field in request.facets:
        counts = matches.facet(field, request.group_by).items()
        facets[field] = dict(heapq.nsmallest(request.facet_limit, counts, key=_commonest_first))
    for field, given in (request.ranges or {}).items():
        edges = sorted(set(given))
        names = ["", *(f"{edge:.15g}" for edge in edges), ""]
        sizes = matches.histogram(field, edges, request.group_by)
        facets[field] = {f"{a}..{b}": n for (a, b), n in zip(pairwise(names), sizes, strict=True)}
    return facets


def _commonest_first(item: tuple[Scalar, int]) -> tuple[int, object, str]:
    value, count = item
    return -count, sort_key(value), str(value)
