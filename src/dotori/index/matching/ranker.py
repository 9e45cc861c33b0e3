"""Score one retrieval's clauses over the segments, and keep the best rows."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.index.matching.formulas import idf, saturation
from dotori.index.matching.handles import ROWS_PER_PLACE
from dotori.index.matching.matcher import Mask, Matcher, RowList
from dotori.index.postings.dictionary import lookup_for
from dotori.index.postings.heap import Heap, drain, empty_heap
from dotori.index.postings.scoring import CLAUSE, Scorer
from dotori.index.postings.top import Limits, collect_top, memory
from dotori.model.retrieval import Candidates, Retrieval

BoostsOf = Callable[[int], tuple[NDArray[np.float64], float]]
"""For a segment's place: the boost of each row, and the greatest."""

_NO_ROWS = np.empty(0, np.int64)
_NO_MASK = np.empty(0, np.bool_)
_NO_BOOSTS = np.empty(0), 1.0


class Ranker:
    def __init__(
        self, matchers: Sequence[Matcher], retrieval: Retrieval, boosts: BoostsOf | None
    ) -> None:
        self._matchers = matchers
        self._boosts = boosts
        self._saturation = saturation(retrieval.scoring)
        self.clauses = list(retrieval.clauses)
        names_fields = any(terms.field is not None for terms in self.clauses)
        lookup = None if names_fields else lookup_for(self.clauses)
        opened = [matcher.open_clauses(self.clauses, lookup) for matcher in matchers]
        self.cursors = [cursors for cursors, _ in opened]

        total = sum(matcher.part.size for matcher in matchers)
        counts = zip([0] * len(self.clauses), *(c for _, c in opened), strict=True)
        self.matching: list[int] = list(map(sum, counts))
        self.idfs = [idf(retrieval.scoring, count, total) for count in self.matching]
        weighted = [
            (weight * rarity, number, 0, 0, 0.0)
            for number, (weight, rarity) in enumerate(
                zip(retrieval.clauses.values(), self.idfs, strict=True)
            )
        ]
        self._weighted = np.array(sorted(weighted, reverse=True), CLAUSE)

    def best_holding_a_clause(self, count: int, allowed: Sequence[Mask | None]) -> Candidates:
        heap = empty_heap(count)
        for place, mask in enumerate(allowed):
            if len(self.cursors[place]):
                self._collect(heap, place, _NO_ROWS, _NO_MASK if mask is None else mask)
        return drain(heap)

    def best_among(self, count: int, rows_by_place: dict[int, RowList]) -> Candidates:
        heap = empty_heap(count)
        for place, rows in rows_by_place.items():
            if len(rows):
                self._collect(heap, place, rows, _NO_MASK)
        return drain(heap)

    def _collect(self, heap: Heap, place: int, given: RowList, allowed: Mask) -> None:
        matcher = self._matchers[place]
        segment = matcher.segment
        collect_top(
            segment.postings,
            segment.lengths,
            segment.keys,
            place * ROWS_PER_PLACE,
            self.cursors[place],
            Scorer(self._weighted, matcher.table.norms, *self._saturation),
            Limits(given, allowed, *(self._boosts(place) if self._boosts else _NO_BOOSTS)),
            heap,
            memory.window,
        )
