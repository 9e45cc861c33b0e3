"""The best k rows by block-max MaxScore, a window of rows at a time.

In each window, the clauses whose bounds together cannot reach the k-th best score are not read:
they are only probed, for the rows that the other clauses put forward and that still have a chance.
Clauses are always summed in one order, so equal documents get equal scores in any segment.
"""

import threading
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.cursors import frequency, next_shared, read_rows, rewind, seek
from dotori.index.postings.heap import Heap, offer, threshold_of
from dotori.index.postings.layout import (
    BLOCK_POSTINGS,
    Lengths,
    Postings,
    Record,
    Records,
    length_of,
)
from dotori.native import helper, kernel
from dotori.native.bits import trailing_zeros

# Early windows are small, because nothing can be pruned until the heap is full.
_FIRST_WINDOW = 512
_WINDOW = 16_384
# Bounds are summed in another order than scores, so rounding needs a little room.
_SLACK = 1 - 1e-9

CLAUSE = np.dtype(
    [("weight", "f8"), ("number", "i8"), ("first", "i8"), ("end", "i8"), ("reach", "f8")],
    align=True,
)
"""`first` and `end` span the clause's cursors. `reach` bounds this clause and all later ones."""

NORM = np.dtype([("weight", "f8"), ("base", "f8"), ("slope", "f8"), ("column", "i8")], align=True)
"""A field adds weight * tf / (base + slope * length) to a clause's evidence."""


class Scorer(NamedTuple):
    """A clause scores weight * evidence / (offset + growth * evidence)."""

    clauses: Records
    norms: Records
    offset: float
    growth: float


class Limits(NamedTuple):
    """What a segment's rows are held to. An empty array sets no limit."""

    given: NDArray[np.int64]
    """The only rows to score, ascending. They match even if they hold no clause."""
    allowed: NDArray[np.bool_]
    boosts: NDArray[np.float64]
    max_boost: float


class _Window(NamedTuple):
    """Working memory. `evidence`, `scores` and `present` are all zero between uses."""

    evidence: NDArray[np.float64]
    scores: NDArray[np.float64]
    present: NDArray[np.int64]
    decoded: NDArray[np.int64]
    rows: NDArray[np.int64]
    partial: NDArray[np.float64]


class _Memory(threading.local):
    def __init__(self) -> None:
        self.window = _Window(
            evidence=np.zeros(_WINDOW),
            scores=np.zeros(_WINDOW),
            present=np.zeros(_WINDOW // 64, np.int64),
            decoded=np.zeros(BLOCK_POSTINGS, np.int64),
            rows=np.zeros(_WINDOW + 1, np.int64),
            partial=np.zeros(_WINDOW),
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
        essential = _bound_clauses(postings, cursors, scorer, start, end, floor)
        count = 0
        if len(limits.given):
            while next_given < len(limits.given) and limits.given[next_given] < end:
                window.rows[count], window.partial[count] = limits.given[next_given], 0.0
                count, next_given = count + 1, next_given + 1
            essential = 0
        elif essential:
            for clause in scorer.clauses[:essential]:
                _read_clause(postings, lengths, cursors, scorer, clause, start, end, window)
            count = _gather(limits.allowed, start, end, window)
        for clause in scorer.clauses[essential:]:
            count = _keep_hopeful(window, count, floor - clause["reach"])
            _probe_clause(postings, lengths, cursors, scorer, clause, count, window)
        for index in range(_keep_hopeful(window, count, floor)):
            row = window.rows[index]
            boost = limits.boosts[row] if len(limits.boosts) else 1.0
            offer(heap, _rounded(window.partial[index] * boost), keys[row], first_handle + row)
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
def _evidence(cursor: Record, norm: Record, frequency: int, length: int) -> float:
    return float(cursor.share * norm.weight * frequency / (norm.base + norm.slope * length))


@helper
def _pooled(cursor: Record, earlier: float, evidence: float) -> float:
    return max(earlier, evidence) if cursor.is_rival else earlier + evidence


@helper
def _score(scorer: Scorer, clause: Record, evidence: float) -> float:
    return float(clause.weight * evidence / (scorer.offset + scorer.growth * evidence))


@helper
def _bound_clauses(
    postings: Postings, cursors: Records, scorer: Scorer, start: int, end: int, floor: float
) -> int:
    """Set each clause's reach in this window, and count the clauses that must be read."""
    reach, essential = 0.0, 0
    for index in range(len(scorer.clauses) - 1, -1, -1):
        clause: Record = scorer.clauses[index]
        evidence = 0.0
        for cursor in cursors[clause.first : clause.end]:
            most = _most_evidence(postings, cursor, scorer.norms[cursor["field"]], start, end)
            evidence = _pooled(cursor, evidence, most)
        if evidence > 0:
            reach += _score(scorer, clause, evidence)
        clause.reach = reach
        essential += reach >= floor
    return essential


@helper
def _most_evidence(postings: Postings, cursor: Record, norm: Record, start: int, end: int) -> float:
    number = cursor.window_block
    while number < cursor.end_block and postings.blocks[number]["last_row"] < start:
        number += 1
    cursor.window_block = number
    if number == cursor.end_block or cursor.row >= end:
        return 0.0
    most = 0.0
    block: Record
    for block in postings.blocks[number : cursor.end_block]:
        shortest, repeating = block.min_length, block.min_repeating_length
        if norm.column != cursor.field:
            shortest, repeating = block.min_document_length, block.min_repeating_document_length
        most = max(most, _evidence(cursor, norm, 1, shortest))
        most = max(most, _evidence(cursor, norm, block.max_frequency, repeating))
        if block.last_row >= end - 1:
            break
    return most


@helper
def _read_clause(
    postings: Postings,
    lengths: Lengths,
    cursors: Records,
    scorer: Scorer,
    clause: Record,
    start: int,
    end: int,
    window: _Window,
) -> None:
    """Add a clause's score to every row of the window that holds it."""
    touched = 0
    cursor: Record
    for cursor in cursors[clause.first : clause.end]:
        norm: Record = scorer.norms[cursor.field]
        column, row = lengths.columns[norm.column], start - 1
        while seek(postings, cursor, row + 1) < end:
            first = cursor.index
            for index in range(read_rows(postings, cursor, end, window.decoded)):
                row = window.decoded[index]
                slot = np.uint64(row - start)
                window.rows[np.uint64(touched)] = slot
                touched += window.evidence[slot] == 0
                tf = frequency(postings, cursor, first + index)
                evidence = _evidence(cursor, norm, tf, length_of(lengths, column, row))
                window.evidence[slot] = _pooled(cursor, window.evidence[slot], evidence)
    for index in range(touched):
        slot = np.uint64(window.rows[index])
        window.scores[slot] += _score(scorer, clause, window.evidence[slot])
        window.evidence[slot] = 0.0
        window.present[slot >> np.uint64(6)] |= 1 << (window.rows[index] & 63)


@helper
def _gather(allowed: NDArray[np.bool_], start: int, end: int, window: _Window) -> int:
    """List the allowed rows that got a score, in order."""
    count = 0
    for index in range((end - start + 63) >> 6):
        word, window.present[index] = window.present[index], 0
        while word:
            slot = 64 * index + trailing_zeros(word)
            window.rows[count], window.partial[count] = start + slot, window.scores[slot]
            window.scores[slot] = 0.0
            count += len(allowed) == 0 or allowed[start + slot]
            word &= word - 1
    return count


@helper
def _keep_hopeful(window: _Window, count: int, needed: float) -> int:
    kept = 0
    for index in range(count):
        score = window.partial[index]
        window.rows[np.uint64(kept)], window.partial[np.uint64(kept)] = window.rows[index], score
        kept += score >= needed
    return kept


@helper
def _probe_clause(
    postings: Postings,
    lengths: Lengths,
    cursors: Records,
    scorer: Scorer,
    clause: Record,
    count: int,
    window: _Window,
) -> None:
    """Add a clause's score to the listed rows that hold it."""
    cursor: Record
    for cursor in cursors[clause.first : clause.end]:
        norm: Record = scorer.norms[cursor.field]
        column, rows = lengths.columns[norm.column], window.rows[:count]
        index = next_shared(postings, cursor, rows, 0)
        while index < count:
            tf = frequency(postings, cursor, cursor.index)
            evidence = _evidence(cursor, norm, tf, length_of(lengths, column, cursor.row))
            window.evidence[index] = _pooled(cursor, window.evidence[index], evidence)
            index = next_shared(postings, cursor, rows, index + 1)
    for index in range(count):
        if window.evidence[index] > 0:
            window.partial[index] += _score(scorer, clause, window.evidence[index])
            window.evidence[index] = 0.0
