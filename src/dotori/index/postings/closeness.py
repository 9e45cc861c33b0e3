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
    bounds = np.searchsorted(run.terms, np.arange(pairs[:, :2].max() + 2))
    place_of = places[np.searchsorted(rows, run.occurrences >> POSITION_BITS & MAX_ROW)]
    _count(run.occurrences, bounds, place_of, pairs, reach, out)


@kernel
def _count(
    occurrences: NDArray[np.int64],
    bounds: NDArray[np.int64],
    place_of: NDArray[np.int64],
    pairs: NDArray[np.int64],
    reach: int,
    out: Closeness,
) -> None:
    for pair in range(len(pairs)):
        first, second, distance = pairs[pair, 0], pairs[pair, 1], pairs[pair, 2]
        low, end = bounds[second], bounds[second + 1]
        for index in range(bounds[first], bounds[first + 1]):
            here = occurrences[index]
            while low < end and occurrences[low] < here - reach:
                low += 1
            adjacent = near = False
            for other in occurrences[low:end]:
                if other > here + reach:
                    break
                adjacent |= other == here + distance
                near |= other != here
            out.adjacent[pair, place_of[index]] += adjacent
            out.near[pair, place_of[index]] += near
