"""Count how often pairs of clauses occur close together."""

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.layout import MAX_ROW, POSITION_BITS
from dotori.index.postings.writer import Run
from dotori.model.retrieval import Closeness
from dotori.native import kernel


def count_close(
    run: Run,
    pairs: NDArray[np.int64],
    reach: int,
    rows: NDArray[np.int64],
    places: NDArray[np.int64],
    out: Closeness,
) -> None:
    """Add to `out[pair, places[i]]` what is found in `rows[i]`.

    A pair is (first clause, second clause, distance). Each clause's occurrences must ascend.
    """
    _count(*run, rows, places, pairs, reach, *out)


@kernel
def _count(
    clauses: NDArray[np.uint32],
    occurrences: NDArray[np.int64],
    rows: NDArray[np.int64],
    places: NDArray[np.int64],
    pairs: NDArray[np.int64],
    reach: int,
    adjacent: NDArray[np.float64],
    near: NDArray[np.float64],
) -> None:
    for pair in range(len(pairs)):
        first, second, distance = pairs[pair, 0], pairs[pair, 1], pairs[pair, 2]
        low, end = np.searchsorted(clauses, second), np.searchsorted(clauses, second + 1)
        start, stop = np.searchsorted(clauses, first), np.searchsorted(clauses, first + 1)
        for here in occurrences[start:stop]:
            while low < end and occurrences[low] < here - reach:
                low += 1
            is_adjacent = is_near = False
            for other in occurrences[low:end]:
                if other > here + reach:
                    break
                is_adjacent |= other == here + distance
                is_near |= other != here
            if is_adjacent or is_near:
                place = places[np.searchsorted(rows, here >> POSITION_BITS & MAX_ROW)]
                adjacent[pair, place] += is_adjacent
                near[pair, place] += is_near
