"""The best k rows by MaxScore, a window of rows at a time.

The clauses whose bounds together cannot reach the k-th best score are not read: they are only
probed, for the rows that the other clauses put forward and that still have a chance.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, next_row, size_of
from dotori.index.postings.accumulating import Search, score_window
from dotori.index.postings.cursors import CURSOR, rewind, seek
from dotori.index.postings.heap import Heap, clear, drain, offer, threshold_of
from dotori.index.postings.layout import Records
from dotori.index.postings.narrowing import count_postings, is_worth_narrowing, narrow, release
from dotori.index.postings.parts import ROWS_PER_PLACE, Part, Parts, bytes_of, span_of
from dotori.index.postings.phrases import NO_SLOTS, Slots, is_in_place
from dotori.index.postings.scoring import CLAUSE, Formula, Scorer, order_clauses, prepare_clauses
from dotori.index.postings.scratch import Scratch, memory
from dotori.index.postings.seeding import sure_score
from dotori.index.postings.sieve import sieve, sieve_cost
from dotori.index.postings.window import WINDOW, Window, enlist, take_score
from dotori.model.retrieval import Candidates
from dotori.native import helper, kernel
from dotori.native.pinned import Pinned

# Early windows are small, because nothing can be pruned until the heap is full.
_FIRST_WINDOW = 512
# Bounds are summed in another order than scores, so rounding needs a little room.
_SLACK = 1 - 1e-9


class Limits(NamedTuple):
    """What rows are held to."""

    rows: Bits
    """Empty stands for the live ones."""
    are_given: bool
    """Whether those rows match even if they hold no clause."""
    required: NDArray[np.bool_]
    """For each clause, or empty if none is."""
    slots: Slots
    """Of a phrase of required clauses."""


ANY_CLAUSE = Limits(np.empty(0, np.uint8), False, np.empty(0, np.bool_), NO_SLOTS)
_NO_CURSORS = np.empty(0, CURSOR)


def best_rows(
    parts: Parts,
    formula: Formula,
    cursors: Records,
    weights: NDArray[np.float64],
    matching: NDArray[np.int64],
    limits: Limits,
    count: int,
) -> Candidates:
    """`weights` and `matching` have each clause's weight in the query, and its live rows."""
    keys, scores, handles = np.empty(count, np.int64), np.empty(count), np.empty(count, np.int64)
    query = (*formula, cursors, weights, matching, np.empty(len(weights), CLAUSE), *limits)
    slot_cursors = np.empty(len(cursors), CURSOR) if len(limits.slots) else _NO_CURSORS
    found = _collect(parts, memory.scratch, *query, slot_cursors, keys, scores, handles)
    if found < count:
        return Candidates(keys[:found], scores[:found], handles[:found])
    return Candidates(keys, scores, handles)


@kernel
def _collect(
    parts: Parts,
    scratch: Pinned[Scratch],
    offset: float,
    growth: float,
    is_tfidf: bool,
    total: int,
    cursors: Records,
    weights: NDArray[np.float64],
    matching: NDArray[np.int64],
    clauses: Records,
    rows: Bits,
    are_given: bool,
    required: NDArray[np.bool_],
    slots: Slots,
    slot_cursors: Records,
    keys: NDArray[np.int64],
    scores: NDArray[np.float64],
    handles: NDArray[np.int64],
) -> int:
    """The tuples come taken apart, which makes the call several times as quick."""
    heap, (window, hits, narrowed) = Heap(keys, scores, handles), scratch[0]
    formula, sure = Formula(offset, growth, is_tfidf, total), -1.0
    order_clauses(formula, weights, matching, required, clauses)
    if len(clauses) > 1 and not len(required):
        sure = sure_score(parts, formula, cursors, clauses, matching, rows, hits, heap)
    clear(heap)
    for index in range(len(slot_cursors)):
        slot_cursors[index] = cursors[index]
        rewind(slot_cursors[index])
    for place, part in enumerate(parts):
        own, scorer = cursors[span_of(cursors, place)], Scorer(clauses, part.norms, offset, growth)
        if are_given or len(own):
            copies = slot_cursors[span_of(slot_cursors, place)]
            search = Search(part.postings, part.lengths, own, scorer, window, hits, copies, sure)
            allowed = rows[bytes_of(part)] if len(rows) else part.live
            size, kept = size_of(allowed) if len(rows) else part.size, 0
            prepare_clauses(part.postings, own, scorer)
            if is_worth_narrowing(part.postings, own, clauses):
                share = size / len(part.keys)
                size = kept = narrow(part.postings, own, clauses, allowed, share, hits, narrowed)
                allowed = narrowed.members
            if size:
                limits = Limits(allowed, are_given, required, slots)
                _collect_in(part, place, search, limits, size / len(part.keys), heap)
            release(narrowed, kept)
    return drain(heap)


@helper
def _collect_in(
    part: Part, place: int, search: Search, limits: Limits, allowed_share: float, heap: Heap
) -> None:
    """Offer the heap every row of one segment that could be among the best."""
    postings, _, cursors, scorer, window, hits, slot_cursors, sure = search
    keys, boosts = part.keys, part.boosts
    end, size, cost = 0, _FIRST_WINDOW, sieve_cost(postings, cursors)
    while True:
        floor = max(sure, threshold_of(heap)) * _SLACK / part.max_boost
        essential = 0 if limits.are_given else _count_essential(scorer, floor)
        start = _next_start(search, limits, essential, end)
        if start >= len(keys):
            return
        start &= ~63
        end, size = min(start + size, len(keys)), min(2 * size, WINDOW)
        rows, share = limits.rows, allowed_share
        if floor > 0 and share * _count_postings(search, essential) > cost:
            sieved = sieve(postings, cursors, rows, floor, start, end, window, hits)
            rows, share = window.sieved, sieved / (end - start)
        count = _enlist_each(window, rows, start, end) if limits.are_given else 0
        count = score_window(search, rows, share, essential, floor, start, end, count)
        row = start - 1
        for _ in range(count):
            row = next_row(window.candidates, row + 1, end)
            score = take_score(window, row) * (boosts[row] if len(boosts) else 1.0)
            is_wanted = score >= max(sure, threshold_of(heap)) * _SLACK
            if is_wanted and len(limits.slots):
                is_wanted = is_in_place(postings, slot_cursors, limits.slots, row)
            if is_wanted:
                offer(heap, _rounded(score), keys[row], place * ROWS_PER_PLACE + row)


@helper
def _rounded(score: float) -> float:
    """To 36 bits, so that the order in which fields were summed cannot break a tie."""
    scaled = score * (2**17 + 1)
    return scaled - (scaled - score)


@helper
def _count_essential(scorer: Scorer, floor: float) -> int:
    """How many clauses must be read. A row that holds none of them cannot be among the best."""
    count = 0
    while count < len(scorer.clauses) and scorer.clauses[count]["reach"] >= floor:
        count += 1
    return min(count, 1) if count and scorer.clauses[0]["is_required"] else count


@helper
def _count_postings(search: Search, essential: int) -> int:
    count = 0
    for clause in search.scorer.clauses[:essential]:
        count += count_postings(search.cursors, clause)
    return count


@helper
def _enlist_each(window: Window, rows: Bits, start: int, end: int) -> int:
    count, row = 0, next_row(rows, start, end)
    while row < end:
        count, row = enlist(window, row, count), next_row(rows, row + 1, end)
    return count


@helper
def _next_start(search: Search, limits: Limits, essential: int, done: int) -> int:
    start = search.postings.row_count
    done = next_row(limits.rows, done, start)
    if limits.are_given:
        return done
    for clause in search.scorer.clauses[:essential]:
        for cursor in search.cursors[clause["first"] : clause["end"]]:
            start = min(start, seek(search.postings, cursor, done))
    return start
