"""Documents as parallel arrays: a segment's, a few candidates, or all that are live."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from dotori.index.columns.column import MISSING, Column
from dotori.index.matching.handles import by_segment
from dotori.index.postings.parts import ROWS_PER_PLACE
from dotori.index.segments.live import LiveSegment
from dotori.index.segments.segment import Segment
from dotori.model.retrieval import Candidates

Numbers = NDArray[np.float64]
Item = TypeVar("Item", bound=np.generic)


class SegmentRows:
    """Implements `Rows`."""

    def __init__(self, segment: Segment) -> None:
        self._segment = segment
        self.keys = segment.keys

    def numbers(self, field: str) -> Numbers:
        return self._by_row(field, lambda column: column.numbers)

    def times(self, field: str) -> Numbers:
        return self._by_row(field, lambda column: column.times)

    def _by_row(self, field: str, read: Callable[[Column], Numbers]) -> Numbers:
        if (column := self._segment.column(field)) is None:
            return np.full(len(self.keys), np.nan)
        return column.greatest_by_row(read(column))


class CandidateRows:
    """Implements `Rows`, at a cost that does not grow with the index."""

    def __init__(self, segments: Sequence[Segment], candidates: Candidates) -> None:
        self.keys = candidates.keys
        self._parts = [(segments[place], rows, at) for place, rows, at in by_segment(candidates)]

    def numbers(self, field: str) -> Numbers:
        return self._greatest(field, lambda column: column.numbers)

    def times(self, field: str) -> Numbers:
        return self._greatest(field, lambda column: column.times)

    def _greatest(self, field: str, read: Callable[[Column], Numbers]) -> Numbers:
        found = np.full(len(self.keys), np.nan)
        for segment, rows, indexes in self._parts:
            if (column := segment.column(field)) is not None and len(column.codes):
                codes = column.leading_codes(descending=True)[rows]
                found[indexes] = np.where(codes == MISSING, np.nan, read(column)[codes])
        return found


class LiveRows:
    """Implements `Rows`, by ascending key."""

    def __init__(self, parts: Sequence[LiveSegment]) -> None:
        self._segments = [SegmentRows(part.segment) for part in parts]
        live = np.flatnonzero(_joined((part.live_mask() for part in parts), np.bool_))
        keys = _joined((rows.keys for rows in self._segments), np.int64)
        self._order = live[np.argsort(keys[live], kind="stable")]
        self.keys: NDArray[np.int64] = keys[self._order]
        handles = (
            place * ROWS_PER_PLACE + np.arange(part.segment.row_count)
            for place, part in enumerate(parts)
        )
        self._handles = self.by_key(handles, np.int64)

    def numbers(self, field: str) -> Numbers:
        return self.by_key((rows.numbers(field) for rows in self._segments), np.float64)

    def times(self, field: str) -> Numbers:
        return self.by_key((rows.times(field) for rows in self._segments), np.float64)

    def by_key(self, by_row: Iterable[NDArray[Item]], kind: type[Item]) -> NDArray[Item]:
        """Put one array for each segment into the order of `keys`."""
        return _joined(by_row, kind)[self._order]

    def candidates(self, keys: NDArray[np.int64], scores: Numbers) -> Candidates:
        places = np.searchsorted(self.keys, keys)
        live = places < len(self.keys)
        live[live] = self.keys[places[live]] == keys[live]
        return Candidates(keys[live], scores[live], self._handles[places[live]])


def _joined(arrays: Iterable[NDArray[Item]], kind: type[Item]) -> NDArray[Item]:
    return np.concatenate([np.empty(0, kind), *arrays])
