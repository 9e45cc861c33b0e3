"""The best k rows by block-max MaxScore, a window of rows at a time.

In each window, the clauses whose bounds together cannot reach the k-th best score are not read:
they are only probed, for the rows that the other clauses put forward and that still have a chance.
"""

import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.cursors import frequency, read_rows, rewind, seek
from dotori.index.postings.heap import Heap, offer, threshold_of
from dotori.index.postings.layout import (
    BLOCK_POSTINGS,
    Lengths,
    Postings,
    Record,
    Records,
    length_of,
)
from dotori.index.postings.scoring import Scorer, bound_clauses, evidence_of, pooled, score_of
from dotori.native import helper, kernel
from dotori.native.bits import prefetch, trailing_zeros

# Early windows are small, because nothing can be pruned until the heap is full.
_FIRST_WINDOW = 512
_WINDOW = 16_384
# Bounds are summed in another order than scores, so rounding needs a little room.
_SLACK = 1 - 1e-9
# With this many candidates in a block, decoding all of it beats seeking each of them.
_CROWD = 4
_EVERY_ROW = -1


class Limits(NamedTuple):
    """What a segment's rows are held to. An empty array sets no limit."""

    given: NDArray[np.int64]
    """The only rows to score, ascending. They match even if they hold no clause."""
    allowed: NDArray[np.bool_]
    boosts: NDArray[np.float64]
    max_boost: float


class _Window(NamedTuple):
    """Working memory. A row's slot is its place in the window. By slot, all is 0 between uses."""

    evidence: NDArray[np.float64]
    scores: NDArray[np.float64]
    scored: NDArray[np.int64]
    """A bit for each slot."""
    is_candidate: NDArray[np.bool_]
    candidates: NDArray[np.uint32]
    """Slots, ascending."""
    touched: NDArray[np.uint32]
    decoded: NDArray[np.int64]


class _Memory(threading.local):
    def __init__(self) -> None:
        self.window = _Window(
            evidence=np.zeros(_WINDOW),
            scores=np.zeros(_WINDOW),
            scored=np.zeros(_WINDOW // 64, np.int64),
            is_candidate=np.zeros(_WINDOW, np.bool_),
            candidates=np.zeros(_WINDOW + 1, np.uint32),
            touched=np.zeros(_WINDOW + 1, np.uint32),
            decoded=np.zeros(BLOCK_POSTINGS, np.int64),
        )


memory = _Memory()


@kernel
def collect_top(
    postings: Postings,
    lengths: Lengths,
    keys: NDArray[np.int64],
    first_handle: int,
    cursors: Records,
    scorer: Scorer,
    limits: Limits,
    heap: Heap,
    window: _Window,
) -> None:
    """Offer the heap every row of one segment that could be among the best."""
    _assign(cursors, scorer.clauses)
    start = next_given = 0
    size = _FIRST_WINDOW
    while start < len(keys):
        end = min(start + size, len(keys))
        floor = threshold_of(heap) * _SLACK / limits.max_boost
        essential = bound_clauses(postings, cursors, scorer, start, end, floor)
        count = _EVERY_ROW
        if len(limits.given):
            essential = count = 0
            while next_given < len(limits.given) and limits.given[next_given] < end:
                window.candidates[count] = limits.given[next_given] - start
                count, next_given = count + 1, next_given + 1
        for index in range(len(scorer.clauses) + 1):
            if index >= essential:
                reach = scorer.clauses[index]["reach"] if index < len(scorer.clauses) else 0.0
                if count == _EVERY_ROW:
                    count = _gather(limits.allowed, start, end, floor - reach, window)
                count = _keep_hopeful(window, count, floor - reach)
            if count and index < len(scorer.clauses):
                clause = scorer.clauses[index]
                _add_clause(postings, lengths, cursors, scorer, clause, start, end, count, window)
        for slot in window.candidates[:count]:
            row = start + slot
            boost = limits.boosts[row] if len(limits.boosts) else 1.0
            offer(heap, _rounded(window.scores[slot] * boost), keys[row], first_handle + row)
            window.scores[slot], window.is_candidate[slot] = 0.0, False
        start, size = end, min(2 * size, _WINDOW)


@helper
def _rounded(score: float) -> float:
    """To 36 bits, so that the order in which fields were summed cannot break a tie."""
    scaled = score * (2**17 + 1)
    return scaled - (scaled - score)


@helper
def _assign(cursors: Records, clauses: Records) -> None:
    """Find each clause's cursors, which are in order of clause number."""
    clause: Record
    for clause in clauses:
        first = 0
        while first < len(cursors) and cursors[first]["clause"] < clause.number:
            first += 1
        clause.first = clause.end = first
        while clause.end < len(cursors) and cursors[clause.end]["clause"] == clause.number:
            rewind(cursors[clause.end])
            clause.end += 1


@helper
def _add_clause(
    postings: Postings,
    lengths: Lengths,
    cursors: Records,
    scorer: Scorer,
    clause: Record,
    start: int,
    end: int,
    count: int,
    window: _Window,
) -> None:
    """Add a clause's score to those of the candidates that hold it, or to every row that does."""
    touched = 0
    alone = clause.end - clause.first == 1
    cursor: Record
    for cursor in cursors[clause.first : clause.end]:
        norm: Record = scorer.norms[cursor.field]
        column, upcoming = lengths.columns[norm.column], 0
        target = start if count == _EVERY_ROW else start + window.candidates[0]
        while target < end and seek(postings, cursor, target) < end:
            stop, first = end, cursor.index
            if count != _EVERY_ROW and not _is_crowded(
                postings, cursor, start, upcoming, count, window
            ):
                stop = cursor.row + 1
            decoded = read_rows(postings, cursor, stop, window.decoded)
            if count == _EVERY_ROW:
                for row in window.decoded[:decoded]:
                    prefetch(lengths.values, column.start + row)
            for index in range(decoded):
                row = window.decoded[index]
                slot = np.uint64(row - start)
                if count != _EVERY_ROW and not window.is_candidate[slot]:
                    continue
                tf = frequency(postings, cursor, first + index)
                evidence = evidence_of(cursor, norm, tf, length_of(lengths, column, row))
                if alone:
                    _add_score(window, slot, score_of(scorer, clause, evidence), count)
                else:
                    window.touched[np.uint64(touched)] = slot
                    touched += window.evidence[slot] == 0
                    window.evidence[slot] = pooled(cursor, window.evidence[slot], evidence)
            target = cursor.row + 1
            if count != _EVERY_ROW:
                while upcoming < count and start + window.candidates[upcoming] < target:
                    upcoming += 1
                target = start + window.candidates[upcoming] if upcoming < count else end
    for slot in window.touched[:touched]:
        _add_score(window, slot, score_of(scorer, clause, window.evidence[slot]), count)
        window.evidence[slot] = 0.0


@helper
def _is_crowded(
    postings: Postings, cursor: Record, start: int, upcoming: int, count: int, window: _Window
) -> bool:
    last_slot = postings.blocks[cursor.block]["last_row"] - start
    return bool(
        window.candidates[min(upcoming + _CROWD, count)] <= last_slot and upcoming + _CROWD < count
    )


@helper
def _add_score(window: _Window, slot: np.uint64, score: float, count: int) -> None:
    window.scores[np.uint64(slot)] += score
    if count == _EVERY_ROW:
        window.scored[np.uint64(slot >> 6)] |= 1 << (slot & 63)


@helper
def _gather(
    allowed: NDArray[np.bool_], start: int, end: int, needed: float, window: _Window
) -> int:
    """List the allowed rows that have scored enough, in order."""
    count = 0
    for index in range((end - start + 63) >> 6):
        word, window.scored[index] = window.scored[index], 0
        while word:
            slot = np.uint64(64 * index + trailing_zeros(word))
            kept = window.scores[slot] >= needed
            if len(allowed):
                kept &= allowed[np.uint64(start) + slot]
            window.candidates[np.uint64(count)] = slot
            window.scores[slot] *= kept
            count += kept
            word &= word - 1
    return count


@helper
def _keep_hopeful(window: _Window, count: int, needed: float) -> int:
    kept = 0
    for slot in window.candidates[:count]:
        hopeful = window.is_candidate[slot] = window.scores[slot] >= needed
        window.scores[slot] *= hopeful
        window.candidates[np.uint64(kept)] = slot
        kept += hopeful
    return kept
