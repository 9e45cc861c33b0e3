"""Order matches by their fields. Ties go by score and then by key; missing values come last."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.index.columns.column import MISSING
from dotori.index.matching.handles import located
from dotori.index.segments.segment import Segment
from dotori.model.documents import Scalar
from dotori.model.retrieval import Candidates, SortField
from dotori.model.values import in_sort_order, sort_key

_LAST = np.iinfo(np.int64).max


def contenders(
    segment: Segment, rows: NDArray[np.int64], sort: Sequence[SortField], count: int
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The rows that are surely among the segment's first `count`, and those tied for the rest."""
    sure = [rows[:0]]
    for field in sort:
        if len(rows) <= count:
            break
        ranks = _ranks_in_segment(segment, rows, field)
        cut = np.partition(ranks, count - 1)[count - 1]
        sure.append(rows[ranks < cut])
        rows, count = rows[ranks == cut], count - len(sure[-1])
    return np.sort(np.concatenate(sure)), rows


def in_order(
    segments: Sequence[Segment], candidates: Candidates, sort: Sequence[SortField]
) -> Candidates:
    ranks = []
    for field, descending in sort:
        values = extreme_values(segments, candidates, field, greatest=descending)
        keys = [None if value is None else sort_key(value) for value in values]
        distinct = in_sort_order({key for key in keys if key}, descending)
        rank_of = {key: rank for rank, key in enumerate(distinct)}
        ranks.append(np.array([rank_of[key] if key else _LAST for key in keys]))
    return candidates.take(np.lexsort([candidates.keys, -candidates.scores, *ranks[::-1]]))


def extreme_values(
    segments: Sequence[Segment], candidates: Candidates, field: str, greatest: bool
) -> list[Scalar | None]:
    found = located(candidates)
    columns = {place: segments[place].column(field) for place in {place for place, _ in found}}
    # A memoryview gives single items several times as fast as an array does.
    leading = {
        place: (column.leading_codes(descending=greatest).data, column.values)
        for place, column in columns.items()
        if column
    }
    values: list[Scalar | None] = []
    for place, row in found:
        codes, by_code = leading.get(place, (None, []))
        values.append(None if codes is None or codes[row] == MISSING else by_code[codes[row]])
    return values


def _ranks_in_segment(
    segment: Segment, rows: NDArray[np.int64], sort: SortField
) -> NDArray[np.int64]:
    column = segment.column(sort.field)
    if column is None or len(column.codes) == 0:
        return np.full(len(rows), _LAST)
    codes = column.leading_codes(sort.descending)[rows]
    return np.where(codes == MISSING, _LAST, column.ranks(sort.descending)[codes])
