"""Which rows of a snapshot meet a condition."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from dotori.index.bitsets import Bits, from_rows, no_rows, size_of
from dotori.index.columns.predicates import passing_rows
from dotori.index.matching.scored import ScoredSegments
from dotori.index.postings.layout import Records
from dotori.index.postings.phrases import Slots, keep_in_place
from dotori.index.postings.reader import rows_holding
from dotori.index.segments.segment import Segment
from dotori.model.conditions import (
    And,
    Condition,
    Exists,
    Keys,
    Not,
    OneOf,
    Or,
    Phrase,
    Range,
    Terms,
)


class Matcher:
    """Lives for one retrieval, and keeps the cursors that it opens."""

    def __init__(self, scored: ScoredSegments) -> None:
        self._scored = scored
        self._opened: dict[Terms, Records] = {}

    def passes(self, condition: Condition, within: Bits) -> Bits:
        """Those of some rows that meet a condition. Neither set may be changed afterwards."""
        match condition:
            case Terms():
                return rows_holding(self._scored.pinned, self._open(condition), within)
            case Phrase(slots):
                clauses = list(dict.fromkeys(terms for terms, _ in slots))
                found = self.passes(And(tuple(clauses)), within)
                placed = slots_of(condition, clauses.index, self.estimate)
                keep_in_place(self._scored.pinned, self._scored.open(clauses), placed, found)
                return found
            case And(parts):
                # From the shortest list, so that the longer ones are asked about few rows.
                for part in sorted(parts, key=self.estimate):
                    within = self.passes(part, within)
                return within
            case Or(parts):
                return self._any(parts, within)
            case Not(part):
                return within ^ self.passes(part, within)
        found = np.concatenate([_rows_with(s, condition) for s in self._scored.segments])
        return within & found

    def estimate(self, condition: Condition) -> float:
        """At most how many rows a condition leaves, or infinity if its lists cannot say."""
        match condition:
            case Terms():
                return int(sum(self._open(condition)["count"].tolist()))
            case Phrase(slots):
                return min(self.estimate(terms) for terms, _ in slots)
            case Keys(keys):
                return len(keys)
            case And(parts):
                return min(map(self.estimate, parts), default=math.inf)
            case Or(parts):
                return sum(map(self.estimate, parts))
        return math.inf

    def _any(self, parts: Sequence[Condition], within: Bits) -> Bits:
        """Plain terms go first and together. The other parts are asked only about what is left."""
        plain: list[str] = []
        others: list[Condition] = []
        for part in parts:
            if isinstance(part, Terms) and part.field is None:
                plain += part.terms
            else:
                others.append(part)
        left = within ^ self.passes(Terms(tuple(plain)), within) if plain else within
        for part in others:
            if size_of(left):
                left = left ^ self.passes(part, left)
        return within ^ left

    def _open(self, terms: Terms) -> Records:
        if terms not in self._opened:
            self._opened[terms] = self._scored.open([terms])
        return self._opened[terms]


def slots_of(
    phrase: Phrase, number: Callable[[Terms], int], rows: Callable[[Terms], float]
) -> Slots:
    rarest_first = sorted(phrase.slots, key=lambda slot: rows(slot[0]))
    return np.array([(number(terms), offset) for terms, offset in rarest_first], np.int64)


def _rows_with(segment: Segment, test: Keys | OneOf | Range | Exists) -> Bits:
    if isinstance(test, Keys):
        rows = segment.rows_of(np.fromiter(test.keys, np.int64, len(test.keys)))
        return from_rows(rows, segment.row_count)
    column = segment.column(test.field)
    return no_rows(segment.row_count) if column is None else passing_rows(column, test)
