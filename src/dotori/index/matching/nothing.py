"""What any retrieval finds in an index with no segments."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.index.matching.formulas import idf
from dotori.model.conditions import Condition, Terms
from dotori.model.documents import Scalar
from dotori.model.explanation import Explanation
from dotori.model.retrieval import Candidates, Closeness, FieldCounts, Pair, Scoring, SortField


class NoMatches:
    """Implements `Matches`."""

    def __init__(self, scoring: Scoring) -> None:
        self._scoring = scoring

    def top(self, count: int, sort: Sequence[SortField] = ()) -> Candidates:
        return Candidates(np.empty(0, np.int64), np.empty(0), np.empty(0, np.int64))

    leaders = top

    def count(self, group_by: str | None = None) -> int:
        return 0

    def facet(self, field: str, group_by: str | None = None) -> dict[Scalar, int]:
        return {}

    def histogram(self, field: str, edges: Sequence[float], group_by: str | None) -> list[int]:
        return [0] * (len(edges) + 1)

    def idf(self, terms: Terms) -> float:
        return idf(self._scoring, 0, 0)

    def documents_holding(self, terms: Terms) -> int:
        return 0

    def exists(self, condition: Condition) -> bool:
        return False

    def passing(self, condition: Condition, candidates: Candidates) -> NDArray[np.bool_]:
        return np.empty(0, np.bool_)

    def closeness(self, pairs: Sequence[Pair], candidates: Candidates, reach: int) -> Closeness:
        return Closeness(np.empty((len(pairs), 0)), np.empty((len(pairs), 0)))

    def field_counts(self, candidates: Candidates) -> dict[str, FieldCounts]:
        return {}

    def explain(self, candidate: Candidates) -> Explanation:
        raise LookupError("An empty index has no candidates.")
