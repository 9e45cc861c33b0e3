"""Totals, facets and histograms. They count documents or, with `group_by`, groups."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import inf
from typing import Any, NamedTuple

from dotori.model.documents import Scalar
from dotori.model.values import group_key
from dotori.solr.client import Reply
from dotori.solr.columns import value_of
from dotori.solr.filters import within
from dotori.solr.shards import Shards, incomplete_answers
from dotori.solr.syntax import field_name

MAX_FACET_VALUES = 10_000
EXACTLY_GROUPED = 100_000
"""With more matches, listing their groups would take too long, so their number is estimated."""


class Counting(NamedTuple):
    shards: Shards
    query: str
    filters: Sequence[str]
    matches: int
    group_by: str | None

    def total(self) -> int:
        if self.group_by is None:
            return self.matches
        return _size([self._ask(self._groups())])

    def facet(self, field: str) -> dict[Scalar, int]:
        found = self._buckets(field, refine=False)
        # A shard may have cut its list short. Solr fails if it has to ask a lost one for more.
        if len(found) == MAX_FACET_VALUES and not incomplete_answers.get():
            found = self._buckets(field, refine=True)
        buckets: dict[object, list[Reply]] = defaultdict(list)
        shown: dict[object, Scalar] = {}
        for bucket in found:
            if (value := value_of(bucket["val"])) is not None:
                buckets[key := group_key(value)].append(bucket)
                shown[key] = shown.get(key, value) if isinstance(value, str) else value
        counts = Counter[Scalar]()
        for key, value in shown.items():
            # A dict cannot hold both true and 1 as keys.
            collides = isinstance(value, bool) and value in shown
            counts[str(value).lower() if collides else value] += _size(buckets[key])
        return dict(counts)

    def histogram(self, field: str, edges: Sequence[float]) -> list[int]:
        ranges = (within(field, [(">=", a), ("<", b)]) for a, b in pairwise([-inf, *edges, inf]))
        facets = {
            f"range{number}": {"type": "query", "q": query, "facet": self._groups()}
            for number, query in enumerate(ranges)
        }
        found = self._ask(facets)
        return [_size([found.get(name, {})]) for name in facets]

    def _buckets(self, field: str, refine: bool) -> Sequence[Reply]:
        facet = {"field": field_name("values", field), "limit": MAX_FACET_VALUES, "refine": refine}
        found = self._ask({"values": {"type": "terms", **facet, "facet": self._groups()}})
        return list(found.get("values", {}).get("buckets", ()))

    def _ask(self, facets: dict[str, Any]) -> Reply:
        return self.shards.facets(facets, self.query, self.filters) if self.matches else {}

    def _groups(self) -> dict[str, Any]:
        """Solr's own `unique` is exact only up to 100 values on a shard."""
        if self.group_by is None:
            return {}
        name = field_name("group", self.group_by)
        if self.matches > EXACTLY_GROUPED:
            return {"alone": f"missing({name})", "estimate": f"hll({name})"}
        return {
            "alone": f"missing({name})",
            "groups": {"type": "terms", "field": name, "limit": -1},
        }


def _size(buckets: Sequence[Reply]) -> int:
    """A document with no value is a group of its own."""
    groups = {g["val"] for bucket in buckets for g in bucket.get("groups", {}).get("buckets", ())}
    others = (b.get("alone", b.get("count", 0)) + b.get("estimate", 0) for b in buckets)
    return len(groups) + int(sum(others))
