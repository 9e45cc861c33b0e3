"""The best k hits so far, shared by all the segments of a search. The worst is at the root."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.model.retrieval import Candidates
from dotori.native import helper

_VACANT = -1.0


class Heap(NamedTuple):
    scores: NDArray[np.float64]
    keys: NDArray[np.int64]
    handles: NDArray[np.int64]


def empty_heap(size: int) -> Heap:
    """It starts full of places that any real score beats, so it never has to grow."""
    scores = np.empty(size)
    scores.fill(_VACANT)
    return Heap(scores, np.zeros(size, np.int64), np.zeros(size, np.int64))


def drain(heap: Heap) -> Candidates:
    order = np.lexsort((heap.keys, -heap.scores))
    if heap.scores[0] == _VACANT:
        order = order[: np.count_nonzero(heap.scores != _VACANT)]
    return Candidates(heap.keys[order], heap.scores[order], heap.handles[order])


@helper
def threshold_of(heap: Heap) -> float:
    return float(heap.scores[0])


@helper
def offer(heap: Heap, score: float, key: int, handle: int) -> None:
    if not _beats(score, key, heap.scores[0], heap.keys[0]):
        return
    place = 0
    while 2 * place + 1 < len(heap.scores):
        child = 2 * place + 1
        other = min(child + 1, len(heap.scores) - 1)
        if _beats(heap.scores[child], heap.keys[child], heap.scores[other], heap.keys[other]):
            child = other
        if not _beats(score, key, heap.scores[child], heap.keys[child]):
            break
        _put(heap, place, heap.scores[child], heap.keys[child], heap.handles[child])
        place = child
    _put(heap, place, score, key, handle)


@helper
def _beats(score: float, key: int, other_score: float, other_key: int) -> bool:
    return score > other_score or (score == other_score and key < other_key)


@helper
def _put(heap: Heap, place: int, score: float, key: int, handle: int) -> None:
    heap.scores[place], heap.keys[place], heap.handles[place] = score, key, handle
