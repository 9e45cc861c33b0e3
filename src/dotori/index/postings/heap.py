"""The best k hits so far, shared by all the segments of a search. The worst is at the root."""

from dotori.model.retrieval import Candidates
from dotori.native import helper

Heap = Candidates

_VACANT = -1.0


@helper
def clear(heap: Heap) -> None:
    """It starts full of places that any real score beats, so it never has to grow."""
    for place in range(len(heap.scores)):
        _put(heap, place, _VACANT, 0, 0)


@helper
def drain(heap: Heap) -> int:
    """Put the hits in order, best first, and count them."""
    vacant = 0
    for size in range(len(heap.scores) - 1, -1, -1):
        score, key, handle = heap.scores[size], heap.keys[size], heap.handles[size]
        vacant += heap.scores[0] == _VACANT
        _put(heap, size, heap.scores[0], heap.keys[0], heap.handles[0])
        if size:
            _sink(heap, size, score, key, handle)
    return len(heap.scores) - vacant


@helper
def threshold_of(heap: Heap) -> float:
    return float(heap.scores[0])


@helper
def offer(heap: Heap, score: float, key: int, handle: int) -> None:
    if _beats(score, key, heap.scores[0], heap.keys[0]):
        _sink(heap, len(heap.scores), score, key, handle)


@helper
def _sink(heap: Heap, size: int, score: float, key: int, handle: int) -> None:
    """Replace the root of the first `size` places."""
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        other = min(child + 1, size - 1)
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
