"""A score that enough rows are sure to reach, so that pruning starts with the first window.

A rare word's rows are the likely best, and a scan in order of rows would meet them late.
"""

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits
from dotori.index.postings.cursors import Hits, find, rewind
from dotori.index.postings.heap import Heap, clear, offer, threshold_of
from dotori.index.postings.layout import Record, Records, length_of
from dotori.index.postings.parts import Part, Parts, bytes_of, span_of
from dotori.index.postings.payload import frequency, prefetch_frequency
from dotori.index.postings.scoring import Formula, Scorer, evidence_of, score_of
from dotori.native import helper
from dotori.native.bits import prefetch

_MOST_ROWS_A_HIT = 40
"""A commoner word fills the heap early by itself."""


@helper
def sure_score(
    parts: Parts,
    formula: Formula,
    cursors: Records,
    clauses: Records,
    matching: NDArray[np.int64],
    rows: Bits,
    hits: Hits,
    heap: Heap,
) -> float:
    """The k-th best that the weightiest clause with k rows gives alone. No clause is required."""
    clear(heap)
    for clause in clauses:
        if matching[clause["number"]] > _MOST_ROWS_A_HIT * len(heap.scores):
            break
        if matching[clause["number"]] >= len(heap.scores):
            for place, part in enumerate(parts):
                scorer = Scorer(clauses, part.norms, formula.offset, formula.growth)
                own = cursors[span_of(cursors, place)]
                # One list has each row once, and gives it no more than all the lists do.
                longest = _longest_list(own, clause["number"])
                if longest >= 0:
                    allowed = rows[bytes_of(part)] if len(rows) else part.live
                    _offer_each(part, scorer, clause, own[longest], allowed, hits, heap)
            break
    return threshold_of(heap)


@helper
def _longest_list(cursors: Records, clause: int) -> int:
    longest, most = -1, 0
    for index, cursor in enumerate(cursors):
        if cursor["clause"] == clause and cursor["count"] > most:
            longest, most = index, cursor["count"]
    return longest


@helper
def _offer_each(
    part: Part, scorer: Scorer, clause: Record, cursor: Record, rows: Bits, hits: Hits, heap: Heap
) -> None:
    postings, lengths = part.postings, part.lengths
    norm: Record = scorer.norms[cursor.field]
    column: Record = lengths.columns[norm.column]
    rewind(cursor)
    found = find(postings, cursor, rows, 0.5, 0, postings.row_count, hits)
    for hit in range(found):
        prefetch(lengths.values, column.start + hits.rows[hit])
        prefetch_frequency(postings, cursor, hits.indexes[hit])
    for hit in range(found):
        tf = frequency(postings, cursor, hits.indexes[hit])
        evidence = evidence_of(cursor, norm, tf, length_of(lengths, column, hits.rows[hit]))
        offer(heap, score_of(scorer, clause, evidence), 0, 0)
