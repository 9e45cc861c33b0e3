"""A snapshot's segments under one scoring, made ready for kernels once for many searches."""

from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, RowList, from_rows
from dotori.index.matching.formulas import field_tables, field_totals, saturation
from dotori.index.postings.dictionary import NO_COUNTS, open_cursors
from dotori.index.postings.layout import Records
from dotori.index.postings.parts import ROWS_PER_PLACE, Part, Parts
from dotori.index.postings.scoring import Formula
from dotori.index.rows import SegmentRows
from dotori.index.segments.live import LiveSegment
from dotori.index.segments.segment import Segment
from dotori.model.conditions import Terms
from dotori.model.lazy import lazy
from dotori.model.retrieval import Boosts, Scoring
from dotori.native.pinned import Pinned

_NO_BOOSTS = np.empty(0), 1.0


class ScoredSegments:
    """There is at least one segment."""

    def __init__(
        self, parts: Sequence[LiveSegment], scoring: Scoring, boosts: Boosts | None
    ) -> None:
        self.segments = [part.segment for part in parts]
        self.tables = field_tables(scoring, parts)
        total = sum(part.size for part in parts)
        self.formula = Formula(*saturation(scoring), scoring.formula == "tfidf", total)
        self.has_deletions = any(part.deletions for part in parts)
        self._parts = parts
        self._boosts = boosts
        self._starts = [0, *accumulate(len(part.rows) for part in parts)]
        names = dict.fromkeys(name for each in self.segments for name in each.field_numbers)
        self._field_numbers = {name: number for number, name in enumerate(names)}

    @lazy
    def live(self) -> Bits:
        return np.concatenate([part.rows for part in self._parts])

    @lazy
    def pinned(self) -> Parts:
        return Pinned(list(map(self._part, range(len(self._parts)))))

    @lazy
    def average_lengths(self) -> dict[str, float]:
        documents, words = field_totals(self._parts)
        return {name: words[name] / max(documents[name], 1) for name in words}

    def open(self, clauses: Collection[Terms], matching: NDArray[np.int64] = NO_COUNTS) -> Records:
        return open_cursors(self.pinned, self._field_numbers, clauses, matching)

    def by_segment(self, rows: Bits) -> Iterator[tuple[Segment, Bits]]:
        for segment, start, end in zip(self.segments, self._starts, self._starts[1:], strict=False):
            yield segment, rows[start:end]

    def rows_at(self, handles: NDArray[np.int64]) -> RowList:
        """Where some handles are in a set of the snapshot's rows."""
        places, rows = np.divmod(handles, ROWS_PER_PLACE)
        return np.asarray(8 * np.array(self._starts)[places] + rows)

    def set_of(self, rows: RowList) -> Bits:
        return from_rows(rows, 8 * self._starts[-1] - 1)

    def _part(self, place: int) -> Part:
        part, segment, table = self._parts[place], self.segments[place], self.tables[place]
        return Part(
            segment.dictionary,
            segment.heads,
            segment.postings,
            segment.lengths,
            segment.keys,
            part.rows,
            part.size,
            self._starts[place],
            np.array([self._field_numbers[name] for name in segment.field_numbers], np.int64),
            table.searched,
            table.norms,
            part.counted(table.searched),
            *(_boosts_in(segment, self._boosts) if self._boosts else _NO_BOOSTS),
        )


def _boosts_in(segment: Segment, boosts: Boosts) -> tuple[NDArray[np.float64], float]:
    known = segment.boosts
    if known is None or known[0] is not boosts:
        values = np.array(boosts(SegmentRows(segment)), np.float64)
        known = segment.boosts = boosts, values, float(values.max())
    return known[1:]
