"""A candidate's handle is its segment's place in the snapshot, and its row there."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.index.segments.segment import Segment
from dotori.model.retrieval import Candidates

ROWS_PER_PLACE = 2**32


def by_segment(
    candidates: Candidates,
) -> Iterator[tuple[int, NDArray[np.int64], NDArray[np.int64]]]:
    """For each segment with candidates: its place, their rows ascending, and their indexes."""
    order = candidates.handles.argsort()
    handles, first = candidates.handles[order], 0
    while first < len(order):
        place = handles.item(first) // ROWS_PER_PLACE
        end = int(handles.searchsorted((place + 1) * ROWS_PER_PLACE))
        yield place, handles[first:end] - place * ROWS_PER_PLACE, order[first:end]
        first = end


def located(candidates: Candidates) -> list[tuple[int, int]]:
    return [divmod(handle, ROWS_PER_PLACE) for handle in candidates.handles.tolist()]


def identify(segments: Sequence[Segment], candidates: Candidates) -> tuple[list[str], list[int]]:
    """The candidates' ids and sequence numbers."""
    if len(segments) == 1:
        return segments[0].identify(candidates.handles)
    places, rows = np.divmod(candidates.handles, ROWS_PER_PLACE)
    order = places.tolist()
    by_place = {
        place: zip(*segments[place].identify(rows[places == place]), strict=True)
        for place in set(order)
    }
    found = [next(by_place[place]) for place in order]
    return [id for id, _ in found], [sequence for _, sequence in found]
