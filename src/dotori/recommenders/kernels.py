"""The inner loops of the sparse models. `sparse.py` allocates for them."""

from typing import TYPE_CHECKING

import numpy as np

from dotori.native import helper, kernel
from dotori.recommenders.arrays import Codes, Keys, Mask, Scores

if TYPE_CHECKING:
    from dotori.recommenders.sparse import Rows

_STRIDE = 64


@kernel
def add_rows(rows: "Rows", which: Keys, weights: Scores, totals: Scores) -> None:
    for place, row in enumerate(which):
        weight = weights[place]
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            totals[rows.columns[entry]] += weight * rows.values[entry]


@kernel
def dot_rows(rows: "Rows", which: Keys, vector: Scores, products: Scores) -> None:
    for place, row in enumerate(which):
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            products[place] += vector[rows.columns[entry]] * rows.values[entry]


@kernel
def copy_block(rows: "Rows", which: Keys, slots: Codes, block: Scores) -> None:
    """`slots` holds each wanted column's place in the block plus one, and 0 for the others."""
    for place, row in enumerate(which):
        for entry in range(rows.starts[row], rows.starts[row + 1]):
            slot = slots[rows.columns[entry]]
            if slot:
                block[place, slot - 1] = rows.values[entry]


@kernel
def select_best(scores: Scores, allowed: Mask, heap: Keys) -> int:
    """Fill the heap with the allowed places that score highest above 0, and count them."""
    size, floor = 0, np.float32(0)
    for start in range(0, len(scores), _STRIDE):
        if not _any_above(scores[start : start + _STRIDE], floor):
            continue
        for place in range(start, min(start + _STRIDE, len(scores))):
            if scores[place] > floor and allowed[place]:
                size = _offer(heap, size, scores, place)
                if size == len(heap):
                    floor = scores[heap[0]]
    for last in range(size - 1, 0, -1):
        worst = heap[0]
        _sink(heap, last, scores, heap[last])
        heap[last] = worst
    return size


@kernel
def keep_greatest(rows: "Rows", heap: Keys, columns: Codes, values: Scores) -> None:
    """Copy as many of each row's greatest values as the heap holds."""
    written = 0
    for row in range(len(rows.starts) - 1):
        start, end = rows.starts[row], rows.starts[row + 1]
        # Among equals the last columns stay, which are the latest users or items.
        backwards, size = rows.values[start:end][::-1], 0
        for place in range(end - start):
            if end - start > len(heap):
                size = _offer(heap, size, backwards, place)
            else:
                heap[place], size = place, size + 1
        for place in heap[:size]:
            columns[written], values[written] = rows.columns[end - 1 - place], backwards[place]
            written += 1


@kernel
def first_allowed(order: Keys, allowed: Mask, found: Keys) -> int:
    count = 0
    for key in order:
        if count == len(found):
            break
        found[count] = key
        count += allowed[key]
    return count


@kernel
def multiply_pruned(
    left: "Rows", right: "Rows", totals: Scores, touched: Keys, heap: Keys, product: "Rows"
) -> None:
    """Multiply positive matrices row by row, keeping each row's greatest off the diagonal."""
    written = 0
    for row in range(len(left.starts) - 1):
        count = size = 0
        for link in range(left.starts[row], left.starts[row + 1]):
            middle, weight = left.columns[link], left.values[link]
            for entry in range(right.starts[middle], right.starts[middle + 1]):
                column = right.columns[entry]
                touched[count] = column
                count += totals[column] == 0
                # A total must never stay 0, or its column would be listed again.
                totals[column] += max(weight * right.values[entry], 1e-30)
        for place in range(count):
            if touched[place] != row:
                size = _offer(heap, size, totals, touched[place])
        for place in range(size):
            product.columns[written] = heap[place]
            product.values[written] = totals[heap[place]]
            written += 1
        product.starts[row + 1] = written
        for place in range(count):
            totals[touched[place]] = 0


@helper
def _any_above(scores: Scores, floor: np.float32) -> bool:
    """With no early exit, so that it compiles to vector instructions."""
    found = False
    for place in range(len(scores)):
        found |= scores[place] > floor
    return found


@helper
def _is_worse(scores: Scores, one: int, other: int) -> bool:
    return bool(scores[one] < scores[other] or (scores[one] == scores[other] and one > other))


@helper
def _offer(heap: Keys, size: int, scores: Scores, place: int) -> int:
    """Add to a heap that has its worst on top, and return its new size."""
    if size == len(heap):
        if _is_worse(scores, heap[0], place):
            _sink(heap, size, scores, place)
        return size
    hole = size
    while hole and _is_worse(scores, place, heap[(hole - 1) // 2]):
        heap[hole] = heap[(hole - 1) // 2]
        hole = (hole - 1) // 2
    heap[hole] = place
    return size + 1


@helper
def _sink(heap: Keys, size: int, scores: Scores, place: int) -> None:
    """Put `place` in the heap instead of its top."""
    hole = 0
    while 2 * hole + 1 < size:
        child = 2 * hole + 1
        if child + 1 < size and _is_worse(scores, heap[child + 1], heap[child]):
            child += 1
        if not _is_worse(scores, heap[child], place):
            break
        heap[hole] = heap[child]
        hole = child
    heap[hole] = place
