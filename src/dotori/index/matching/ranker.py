"""Score one retrieval's clauses over the segments, and keep the best rows."""

from collections.abc import Callable, Collection, Mapping, Sequence
from operator import mul

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, size_of
from dotori.index.matching.formulas import idf, saturation
from dotori.index.matching.handles import ROWS_PER_PLACE
from dotori.index.matching.matcher import Matcher
from dotori.index.postings import cursors, window
from dotori.index.postings.dictionary import lookup_for
from dotori.index.postings.heap import Heap, drain, empty_heap
from dotori.index.postings.layout import Records
from dotori.index.postings.phrases import NO_PHRASE
from dotori.index.postings.scoring import CLAUSE, Scorer
from dotori.index.postings.top import Limits, collect_top
from dotori.model.conditions import Phrase, Terms
from dotori.model.retrieval import Candidates, Retrieval

BoostsOf = Callable[[int], tuple[NDArray[np.float64], float]]
"""For a segment's place: the boost of each row, and the greatest."""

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
        self.cursors = [found for found, _ in opened]

        total = sum(matcher.part.size for matcher in matchers)
        counts = zip([0] * len(self.clauses), *(c for _, c in opened), strict=True)
        self.matching: list[int] = list(map(sum, counts))
        self.idfs = [idf(retrieval.scoring, count, total) for count in self.matching]
        self._weights = list(map(mul, retrieval.clauses.values(), self.idfs))

    def best_holding(
        self,
        count: int,
        allowed: Sequence[Bits],
        required: Collection[Terms] = (),
        phrase: Phrase | None = None,
    ) -> Candidates:
        """Of the rows that hold every required clause and the phrase, or else any one clause."""
        heap, clauses = empty_heap(count), self._in_order(required)
        for place, rows in enumerate(allowed):
            if len(self.cursors[place]):
                self._collect(heap, clauses, place, rows, False, phrase)
        return drain(heap)

    def best_among(self, count: int, rows_by_place: Mapping[int, Bits]) -> Candidates:
        heap, clauses = empty_heap(count), self._in_order(())
        for place, rows in rows_by_place.items():
            self._collect(heap, clauses, place, rows, True, None)
        return drain(heap)

    def _in_order(self, required: Collection[Terms]) -> Records:
        """The required ones first, and the weightiest first."""
        clauses = [
            (terms in required, self._weights[number], number, 0, 0, 0.0)
            for number, terms in enumerate(self.clauses)
        ]
        clauses.sort(reverse=True)
        return np.array(clauses, CLAUSE)

    def _collect(
        self,
        heap: Heap,
        clauses: Records,
        place: int,
        rows: Bits,
        are_given: bool,
        phrase: Phrase | None,
    ) -> None:
        matcher = self._matchers[place]
        segment, part = matcher.segment, matcher.part
        share = (part.size if rows is part.rows else size_of(rows)) / segment.row_count
        collect_top(
            segment.postings,
            segment.lengths,
            segment.keys,
            place * ROWS_PER_PLACE,
            self.cursors[place],
            Scorer(clauses, matcher.table.norms, *self._saturation),
            Limits(rows, share, are_given, *(self._boosts(place) if self._boosts else _NO_BOOSTS)),
            matcher.open_phrase(phrase) if phrase else NO_PHRASE,
            heap,
            window.memory.window,
            cursors.memory.hits,
        )
