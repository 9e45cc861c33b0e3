"""Which rows of one segment meet a condition."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.index.columns.predicates import passing_rows
from dotori.index.matching.formulas import FieldTable
from dotori.index.postings.dictionary import UNCOUNTED, Lookup, lookup_for, open_cursors
from dotori.index.postings.layout import MAX_ROW, POSITION_BITS, Records
from dotori.index.postings.reader import occurrences_in, rows_among, rows_in
from dotori.index.postings.writer import Run
from dotori.index.segments.live import LiveSegment
from dotori.model.conditions import And, Condition, Keys, Not, Or, Phrase, Terms

Mask = NDArray[np.bool_]
RowList = NDArray[np.int64]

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
            counts = list(map(self._live_count, clauses, counts))
        return cursors, counts

    def passes(self, condition: Condition, within: RowList | None = None) -> Mask:
        """A new mask over the ascending rows `within`, or over all. Deleted rows may pass."""
        size = self.segment.row_count if within is None else len(within)
        match condition:
            case _ if size == 0:
                return np.zeros(0, np.bool_)
            case Terms():
                cursors, _ = self._open(condition)
                if within is None:
                    return rows_in(self.segment.postings, cursors, size)
                return rows_among(self.segment.postings, cursors, within)
            case Phrase():
                found = self.passes(And(tuple(terms for terms, _ in condition.slots)), within)
                places = np.flatnonzero(found)
                found[places] = self._in_order(condition, _rows_at(places, within))
                return found
            case And(parts):
                return self._all(sorted(parts, key=self.estimate), within, size)
            case Or(parts):
                return self._any(parts, within, size)
            case Not(part):
                return ~self.passes(part, within)
            case Keys(keys):
                found = np.zeros(self.segment.row_count, np.bool_)
                found[self.segment.rows_of(np.fromiter(keys, np.int64, len(keys)))] = True
                return found if within is None else found[within]
        if (column := self.segment.column(condition.field)) is None:
            return np.zeros(size, np.bool_)
        return passing_rows(column, condition)[slice(None) if within is None else within]

    def estimate(self, condition: Condition) -> float:
        """About how many rows a condition leaves, or infinity if its lists cannot say."""
        match condition:
            case Terms():
                cursors, count = self._open(condition)
                if count != UNCOUNTED:
                    return count
                return float(64 * (cursors["end_block"] - cursors["first_block"]).sum())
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
        run = occurrences_in(self.segment.postings, cursors, rows)
        if not pooled:
            return run
        order = np.lexsort((run.occurrences, run.terms))
        return Run(run.terms[order], run.occurrences[order])

    def _all(self, parts: Sequence[Condition], within: RowList | None, size: int) -> Mask:
        """Start from the shortest list, and ask each next one only about the rows still left."""
        found = self.passes(parts[0], within) if parts else np.ones(size, np.bool_)
        for part in parts[1:]:
            places = np.flatnonzero(found)
            found[places] = self.passes(part, _rows_at(places, within))
        return found

    def _any(self, parts: Sequence[Condition], within: RowList | None, size: int) -> Mask:
        found = np.zeros(size, np.bool_)
        for part in parts:
            if within is None:
                found |= self.passes(part)
            elif len(places := np.flatnonzero(~found)):
                found[places] = self.passes(part, within[places])
        return found

    def _in_order(self, phrase: Phrase, rows: RowList) -> Mask:
        """For rows that hold all of a phrase's terms, whether they hold them in place."""
        last = max(offset for _, offset in phrase.slots)
        ends, left = None, rows
        for terms, offset in sorted(phrase.slots, key=lambda slot: self.estimate(slot[0])):
            run = self.occurrences(self._open(terms)[0], left, len(terms.terms) > 1)
            shifted = run.occurrences + (last - offset)
            ends = shifted if ends is None else ends[_is_among(ends, shifted)]
            left = _distinct(ends >> POSITION_BITS & MAX_ROW)
        return _is_among(rows, left)

    def _open(self, terms: Terms) -> tuple[Records, int]:
        if terms not in self._opened:
            searched = self.table.searched
            if terms.field is not None:
                searched = np.arange(len(searched)) == self.segment.field_numbers.get(terms.field)
            cursors, (count,) = self._look_up(lookup_for([terms]), searched)
            self._opened[terms] = cursors, count
        return self._opened[terms]

    def _look_up(self, lookup: Lookup, searched: Mask) -> tuple[Records, list[int]]:
        counts = np.empty(len(lookup.sizes), np.int64)
        segment = self.segment
        cursors = open_cursors(segment.dictionary, segment.postings, lookup, searched, counts)
        return cursors, counts.tolist()

    def _live_count(self, terms: Terms, count: int) -> int:
        """Exact counts make a score depend on the documents alone, and not on their history."""
        if terms.shares:
            terms = Terms(terms.terms[:1], terms.field)
            count = self._open(terms)[1]
        if count == 0 or (count != UNCOUNTED and not self.part.deletions):
            return count
        counted, key = self.part.counted, (terms, self.table.searched.tobytes())
        if (known := counted.get(key)) is None:
            found = self.passes(terms)
            if self.part.live is not None:
                found &= self.part.live
            if len(counted) >= _REMEMBERED_COUNTS:
                counted.clear()
            known = counted[key] = int(np.count_nonzero(found))
        return known


def _rows_at(places: RowList, within: RowList | None) -> RowList:
    return places if within is None else within[places]


def _is_among(values: RowList, ascending: RowList) -> Mask:
    if len(ascending) == 0:
        return np.zeros(len(values), np.bool_)
    found: Mask = ascending.take(np.searchsorted(ascending, values), mode="clip") == values
    return found


def _distinct(values: RowList) -> RowList:
    ascending = np.sort(values)
    return ascending[np.diff(ascending, prepend=-1) > 0]
