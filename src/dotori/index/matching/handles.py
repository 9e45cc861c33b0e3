"""A candidate's handle is its segment's place in the snapshot, and its row there."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from dotori.model.retrieval import Candidates

ROWS_PER_PLACE = 2**32


def by_segment(
    candidates: Candidates,
) -> Iterator[tuple[int, NDArray[np.int64], NDArray[np.int64]]]:
    """For each segment with candidates: its place, their rows ascending, and their indexes."""
    order = np.argsort(candidates.handles)
    places, rows = np.divmod(candidates.handles[order], ROWS_PER_PLACE)
    for place in set(places.tolist()):
        here = places == place
        yield place, rows[here], order[here]


def located(candidates: Candidates) -> list[tuple[int, int]]:
    return [divmod(handle, ROWS_PER_PLACE) for handle in candidates.handles.tolist()]
