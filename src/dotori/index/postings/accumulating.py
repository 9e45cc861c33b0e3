"""Score one window of rows, a clause at a time, and drop the rows that lose their chance."""

from typing import NamedTuple

import numpy as np

from dotori.index.bitsets import Bits, next_row
from dotori.index.postings.cursors import Hits, block_of, find, has_blocks, seek
from dotori.index.postings.layout import (
    BLOCK_POSTINGS,
    Lengths,
    Postings,
    Record,
    Records,
    length_of,
)
from dotori.index.postings.payload import frequency, prefetch_frequency
from dotori.index.postings.scoring import (
    Scorer,
    evidence_of,
    most_in_block,
    pooled,
    reach_from,
    score_of,
)
from dotori.index.postings.window import Window, enlist, keep_hopeful, slot_of
from dotori.native import helper
from dotori.native.bits import prefetch


class Search(NamedTuple):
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


@helper
def score_window(
    search: Search,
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
    search: Search,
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
    search: Search, clause: Record, cursor: Record, least: float, start: int, end: int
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
