"""The best k rows by MaxScore, a window of rows at a time.

The clauses whose bounds together cannot reach the k-th best score are not read: they are only
probed, for the rows that the other clauses put forward and that still have a chance.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, next_row, size_of
from dotori.index.postings.cursors import CURSOR, Hits, block_of, find, has_blocks, rewind, seek
from dotori.index.postings.heap import Heap, clear, drain, offer, threshold_of
from dotori.index.postings.layout import (
    BLOCK_POSTINGS,
    Lengths,
    Postings,
    Record,
    Records,
    length_of,
)
from dotori.index.postings.narrowing import count_postings, is_worth_narrowing, narrow, release
from dotori.index.postings.parts import ROWS_PER_PLACE, Part, Parts, bytes_of, span_of
from dotori.index.postings.payload import frequency, prefetch_frequency
from dotori.index.postings.phrases import NO_SLOTS, Slots, is_in_place
from dotori.index.postings.scoring import (
    CLAUSE,
    Formula,
    Scorer,
    evidence_of,
    most_in_block,
    order_clauses,
    pooled,
    prepare_clauses,
    reach_from,
    score_of,
)
from dotori.index.postings.scratch import Scratch, memory
from dotori.index.postings.seeding import sure_score
from dotori.index.postings.sieve import sieve, sieve_cost
from dotori.index.postings.window import WINDOW, Window, enlist, keep_hopeful, slot_of, take_score
from dotori.model.retrieval import Candidates
from dotori.native import helper, kernel
from dotori.native.bits import prefetch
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


class _Search(NamedTuple):
    postings: Postings
    lengths: Lengths
    cursors: Records
    scorer: Scorer
    window: Window
    hits: Hits
    slot_cursors: Records
    """A copy of the cursors, for the phrase."""
    sure: float
    """A score that the best are known to reach."""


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
            search = _Search(part.postings, part.lengths, own, scorer, window, hits, copies, sure)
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
    part: Part, place: int, search: _Search, limits: Limits, allowed_share: float, heap: Heap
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
        count = _score_window(search, rows, share, essential, floor, start, end, count)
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
def _count_postings(search: _Search, essential: int) -> int:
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
def _next_start(search: _Search, limits: Limits, essential: int, done: int) -> int:
    start = search.postings.row_count
    done = next_row(limits.rows, done, start)
    if limits.are_given:
        return done
    for clause in search.scorer.clauses[:essential]:
        for cursor in search.cursors[clause["first"] : clause["end"]]:
            start = min(start, seek(search.postings, cursor, done))
    return start


@helper
def _score_window(
    search: _Search,
    rows: Bits,
    row_share: float,
    essential: int,
    floor: float,
    start: int,
    end: int,
    count: int,
) -> int:
    """Leave the window's candidates with their whole scores, and count them."""
    window = search.window
    for index in range(len(search.scorer.clauses) if row_share else 0):
        needed = floor - reach_from(search.scorer, index + 1)
        wanted, share, least = rows, row_share, needed
        if index >= essential:
            if count == 0:
                break
            wanted, share, least = window.candidates, count / (end - start), 0.0
        clause = search.scorer.clauses[index]
        count = _add_clause(search, clause, wanted, share, least, start, end, count)
        if index + 1 >= essential:
            count = keep_hopeful(window, count, needed)
    return count


@helper
def _add_clause(
    search: _Search,
    clause: Record,
    wanted: Bits,
    share: float,
    least: float,
    start: int,
    end: int,
    count: int,
) -> int:
    """Add a clause's score to the wanted rows that hold it, and count the candidates after that.

    A row that is no candidate yet may be left out if the clause gives it less than `least`.
    """
    postings, lengths, cursors, scorer, window, hits, _, _ = search
    is_direct = clause.end - clause.first == 1 and not clause.is_required
    touched = 0
    for number in range(clause.first, clause.end):
        cursor: Record = cursors[number]
        norm: Record = scorer.norms[cursor.field]
        column, stop = lengths.columns[norm.column], start
        while stop < end:
            first, stop = stop, end
            if least > 0 and number + 1 == clause.end and has_blocks(cursor):
                first, stop = _next_hopeful_block(search, clause, cursor, least, first, end)
            found = find(postings, cursor, wanted, share, first, stop, hits)
            for hit in range(found):
                prefetch(lengths.values, column.start + hits.rows[hit])
                prefetch_frequency(postings, cursor, hits.indexes[hit])
            for hit in range(found):
                row, slot = hits.rows[hit], slot_of(hits.rows[hit])
                tf = frequency(postings, cursor, hits.indexes[hit])
                evidence = evidence_of(cursor, norm, tf, length_of(lengths, column, row))
                count = enlist(window, row, count)
                if is_direct:
                    window.scores[slot] += score_of(scorer, clause, evidence)
                else:
                    window.touched[np.uint64(touched)] = slot
                    touched += window.evidence[slot] == 0
                    window.evidence[slot] = pooled(cursor, window.evidence[slot], evidence)
    for row in window.rows[: count if clause.is_required else 0]:
        if window.evidence[slot_of(row)] == 0:
            window.scores[slot_of(row)] = -np.inf
    for slot in window.touched[:touched]:
        window.scores[slot] += score_of(scorer, clause, window.evidence[slot])
        window.evidence[slot] = 0.0
    return count


@helper
def _next_hopeful_block(
    search: _Search, clause: Record, cursor: Record, least: float, start: int, end: int
) -> tuple[int, int]:
    """The rows of the next block that has a candidate, or a row that could score `least`."""
    postings, scorer = search.postings, search.scorer
    if seek(postings, cursor, start) >= end:
        return end, end
    for index in range(cursor.index - cursor.index % BLOCK_POSTINGS, cursor.count, BLOCK_POSTINGS):
        block = block_of(postings, cursor, index)
        stop = min(block.last_row + 1, end)
        if start >= end or score_of(scorer, clause, most_in_block(cursor, scorer, block)) >= least:
            return start, stop
        if next_row(search.window.candidates, start, stop) < stop:
            return start, stop
        start = stop
    return end, end
