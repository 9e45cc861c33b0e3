"""Which rows of one segment meet a condition."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, RowList, from_rows, size_of
from dotori.index.columns.predicates import passing_rows
from dotori.index.matching.formulas import FieldTable
from dotori.index.postings.dictionary import UNCOUNTED, Lookup, lookup_for, open_cursors
from dotori.index.postings.layout import Records
from dotori.index.postings.phrases import Slots, keep_in_place
from dotori.index.postings.reader import count_holding, occurrences_in, rows_holding
from dotori.index.postings.writer import Run
from dotori.index.segments.live import LiveSegment
from dotori.model.conditions import And, Condition, Keys, Not, Or, Phrase, Terms

_REMEMBERED_COUNTS = 100_000


class Matcher:
    """Lives for one retrieval, and keeps the cursors that it opens."""

    def __init__(self, part: LiveSegment, table: FieldTable) -> None:
        self.part = part
        self.segment = part.segment
        self.table = table
        self._opened: dict[Terms, tuple[Records, int]] = {}

    def open_clauses(
        self, clauses: Sequence[Terms], lookup: Lookup | None
    ) -> tuple[Records, list[int]]:
        """Cursors for all the clauses, and how many live rows hold each.

        With a `lookup`, which is for clauses that name no field, one kernel call opens them all.
        """
        if lookup is None:
            opened = [self._open(terms) for terms in clauses]
            cursors = np.concatenate([cursors for cursors, _ in opened])
            cursors["clause"] = np.repeat(range(len(clauses)), [len(c) for c, _ in opened])
            counts = [count for _, count in opened]
        else:
            cursors, counts = self._look_up(lookup, self.table.searched)
        if self.part.deletions or UNCOUNTED in counts:
            counts = self._live_counts(clauses, cursors, counts)
        return cursors, counts

    def open_phrase(self, phrase: Phrase) -> Slots:
        slots, offsets = zip(*phrase.slots, strict=True)
        cursors, _ = self._look_up(lookup_for(slots), self._searched(slots[0].field))
        return Slots(cursors, np.array(offsets, np.int64))

    def passes(self, condition: Condition, within: Bits) -> Bits:
        """Those of some rows that meet a condition. Neither set may be changed afterwards."""
        match condition:
            case Terms():
                return rows_holding(self.segment.postings, self._open(condition)[0], within)
            case Phrase(slots):
                found = self.passes(And(tuple(terms for terms, _ in slots)), within)
                keep_in_place(self.segment.postings, self.open_phrase(condition), found)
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
            case Keys(keys):
                rows = self.segment.rows_of(np.fromiter(keys, np.int64, len(keys)))
                return within & from_rows(rows, self.segment.row_count)
        if (column := self.segment.column(condition.field)) is None:
            return np.zeros_like(within)
        return within & passing_rows(column, condition)

    def estimate(self, condition: Condition) -> float:
        """About how many rows a condition leaves, or infinity if its lists cannot say."""
        match condition:
            case Terms():
                cursors, count = self._open(condition)
                return int(cursors["count"].sum()) if count == UNCOUNTED else count
            case Phrase(slots):
                return min(self.estimate(terms) for terms, _ in slots)
            case Keys(keys):
                return len(keys)
            case And(parts):
                return min(map(self.estimate, parts), default=math.inf)
            case Or(parts):
                return sum(map(self.estimate, parts))
        return math.inf

    def occurrences(self, cursors: Records, rows: RowList, pooled: bool) -> Run:
        """By clause, and ascending in each. A clause that pools several terms needs sorting."""
        run = occurrences_in(
            self.segment.postings, cursors, from_rows(rows, self.segment.row_count)
        )
        if not pooled:
            return run
        order = np.lexsort((run.occurrences, run.terms))
        return Run(run.terms[order], run.occurrences[order])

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

    def _open(self, terms: Terms) -> tuple[Records, int]:
        if terms not in self._opened:
            cursors, (count,) = self._look_up(lookup_for([terms]), self._searched(terms.field))
            self._opened[terms] = cursors, count
        return self._opened[terms]

    def _searched(self, field: str | None) -> NDArray[np.bool_]:
        if field is None:
            return self.table.searched
        return np.asarray(
            np.arange(len(self.table.searched)) == self.segment.field_numbers.get(field)
        )

    def _look_up(self, lookup: Lookup, searched: NDArray[np.bool_]) -> tuple[Records, list[int]]:
        counts = np.empty(len(lookup.sizes), np.int64)
        segment = self.segment
        cursors = open_cursors(segment.dictionary, segment.postings, lookup, searched, counts)
        return cursors, counts.tolist()

    def _live_counts(
        self, clauses: Sequence[Terms], cursors: Records, counts: list[int]
    ) -> list[int]:
        """Exact counts make a score depend on the documents alone, and not on their history."""
        counted, searched = self.part.counted, self.table.searched.tobytes()
        unknown = []
        for number, terms in enumerate(clauses):
            if terms.shares:
                typed = Terms(terms.terms[:1], terms.field)
                own_cursors, count = self._open(typed)
                (counts[number],) = self._live_counts([typed], own_cursors, [count])
            elif counts[number] == UNCOUNTED or (counts[number] and self.part.deletions):
                counts[number] = counted.get((terms, searched), UNCOUNTED)
                if counts[number] == UNCOUNTED:
                    unknown.append(number)
        if unknown:
            counts = count_holding(self.segment.postings, cursors, self.part.rows, counts)
            if len(counted) >= _REMEMBERED_COUNTS:
                counted.clear()
            for number in unknown:
                counted[clauses[number], searched] = counts[number]
        return counts
