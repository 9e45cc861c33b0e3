"""The kernels that find a query's nearest documents in one segment."""

import numpy as np
from numpy.typing import NDArray

from dotori.native import helper, kernel
from dotori.vectors.codes import QUERY_STEPS

Bytes = NDArray[np.int8]
Floats = NDArray[np.float32]
Scores = NDArray[np.float64]
Integers = NDArray[np.int64]
Query = NDArray[np.int16]

# The fine bits move a score by 0.29 coarse steps, in standard deviation. This is seven of those.
_FINE_MARGIN = 2.0


@helper
def _dot(rows: Bytes, row: int, query: Query) -> float:
    total = np.int32(0)
    for dimension in range(len(query)):
        # Left to widen to 64 bits, this would not compile to the processor's dot product.
        total = np.int32(total + np.int32(rows[row, dimension]) * np.int32(query[dimension]))
    return float(total * (1 / QUERY_STEPS))


@helper
def _fine_dot(rows: Bytes, row: int, query: Query) -> float:
    half = rows.shape[1]
    total = np.int32(0)
    for place in range(half):
        total = np.int32(total + np.int32(rows[row, place] >> 4) * np.int32(query[place]))
    rest = query[half:]
    for place in range(len(rest)):
        low = np.int32(((rows[row, place] & 15) ^ 8) - 8)
        total = np.int32(total + low * np.int32(rest[place]))
    return float(total * (1 / 16 / QUERY_STEPS))


@helper
def _offer(best_keys: Integers, best_scores: Scores, key: int, score: float) -> None:
    """Keep the best in order, with ties broken by key, and each key once."""
    place = len(best_keys) - 1
    for index in range(place):
        if best_keys[index] == key:
            place = index
            break
    if score < best_scores[place] or (score == best_scores[place] and key >= best_keys[place]):
        return
    while place and (
        best_scores[place - 1] < score
        or (best_scores[place - 1] == score and best_keys[place - 1] > key)
    ):
        best_keys[place], best_scores[place] = best_keys[place - 1], best_scores[place - 1]
        place -= 1
    best_keys[place], best_scores[place] = key, score


@helper
def _sift_down(heap: Integers, size: int, place: int, bounds: Floats) -> None:
    """Restore a heap of cells that has the greatest bound on top."""
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and bounds[heap[child + 1]] > bounds[heap[child]]:
            child += 1
        if bounds[heap[child]] <= bounds[heap[place]]:
            return
        heap[place], heap[child] = heap[child], heap[place]
        place = child


@kernel
def scan_cells(
    cells: tuple[Bytes, Floats, Floats, Integers],
    rows: tuple[Bytes, Bytes, Floats, Integers],
    query: Query,
    allowed: NDArray[np.bool_],
    exact: bool,
    heap: Integers,
    bounds: Floats,
    best_keys: Integers,
    best_scores: Scores,
) -> None:
    """Visit cells from the most promising down, until none is likely to improve on the best.

    A filter lowers the score to beat, and so widens the search by just as much as it needs.
    """
    centres, centre_scales, slack, starts = cells
    coarse, fine, scales, keys = rows
    for cell in range(len(heap) - 1, -1, -1):
        bounds[cell] = centre_scales[cell] * _dot(centres, cell, query) + slack[cell]
        heap[cell] = cell
        _sift_down(heap, len(heap), cell, bounds)
    for left in range(len(heap) - 1, -1, -1):
        cell, heap[0] = heap[0], heap[left]
        if bounds[cell] < best_scores[-1] and not exact:
            return
        _sift_down(heap, left, 0, bounds)
        for row in range(starts[cell], starts[cell + 1]):
            key = keys[row]
            if key < len(allowed) and allowed[key]:
                steps = _dot(coarse, row, query)
                if scales[row] * (steps + _FINE_MARGIN) >= best_scores[-1]:
                    score = scales[row] * (steps + _fine_dot(fine, row, query))
                    _offer(best_keys, best_scores, key, score)


@kernel
def score_rows(
    coarse: Bytes, fine: Bytes, scales: Floats, rows: Integers, query: Query, scores: Scores
) -> None:
    for index, row in enumerate(rows):
        scores[index] = scales[row] * (_dot(coarse, row, query) + _fine_dot(fine, row, query))
