"""A candidate's handle is its segment's place in the snapshot, and its row there."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.parts import ROWS_PER_PLACE
from dotori.model.retrieval import Candidates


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
