"""Read the rows and the positions of lists, within a set of rows."""

import numpy as np

from dotori.index.bitsets import Bits, include, size_of
from dotori.index.postings.cursors import Hits, find, rewind
from dotori.index.postings.layout import (
    FIELD_SHIFT,
    POSITION_BITS,
    Postings,
    Record,
    Records,
    read_bits,
)
from dotori.index.postings.parts import Part, Parts, bytes_of, span_of
from dotori.index.postings.payload import frequency, positions
from dotori.index.postings.scratch import Scratch, memory
from dotori.index.postings.writer import Run
from dotori.native import helper, kernel
from dotori.native.bits import load_word, store_word
from dotori.native.pinned import Pinned


def rows_holding(parts: Parts, cursors: Records, within: Bits) -> Bits:
    """The rows of a snapshot's set that any of the lists holds."""
    found = np.zeros(len(within), np.uint8)
    _mark_in_each(parts, memory.scratch, cursors, within, found)
    return found


def occurrences_in(postings: Postings, cursors: Records, within: Bits, expected: int = 0) -> Run:
    """The occurrences in a set of rows, list after list, each with its cursor's clause."""
    rows = size_of(within)
    size, share = expected or 8 * rows + 256, rows / postings.row_count
    while True:
        out = Run(np.empty(size, np.uint32), np.empty(size, np.int64))
        found = _read_occurrences(postings, cursors, within, share, memory.scratch, out)
        if found <= size:
            return Run(out.terms[:found], out.occurrences[:found])
        size = found


@helper
def count_live(part: Part, cursors: Records, term: int, scratch: Scratch) -> int:
    """Exact counts make a score depend on the documents alone, and not on their history.

    If the lists are all the searched ones of one term, `term` is its number, and otherwise -1.
    """
    if len(cursors) == 1 and part.size == part.postings.row_count:
        return int(cursors[0]["count"])
    if term >= 0 and part.counted[term]:
        return int(part.counted[term] - 1)
    found = scratch.window.sieved[: len(part.live)]
    for byte in range(0, len(found), 8):
        store_word(found, byte, 0)
    _mark_rows(part.postings, cursors, part.live, scratch.hits, found)
    count = size_of(found)
    if term >= 0:
        part.counted[term] = count + 1
    return count


@kernel
def _mark_in_each(
    parts: Parts, scratch: Pinned[Scratch], cursors: Records, within: Bits, found: Bits
) -> None:
    for place, part in enumerate(parts):
        own, rows = cursors[span_of(cursors, place)], bytes_of(part)
        if len(own):
            _mark_rows(part.postings, own, within[rows], scratch[0].hits, found[rows])


@helper
def _mark_rows(postings: Postings, cursors: Records, within: Bits, hits: Hits, found: Bits) -> None:
    share = size_of(within) / postings.row_count
    cursor: Record
    for cursor in cursors:
        if cursor.stride:
            rewind(cursor)
            count = find(postings, cursor, within, share, 0, postings.row_count, hits)
            for row in hits.rows[:count]:
                include(found, row)
        else:
            for byte in range(0, len(found), 8):
                held = load_word(postings.data, cursor.highs + byte) & load_word(within, byte)
                store_word(found, byte, load_word(found, byte) | held)


@kernel
def _read_occurrences(
    postings: Postings,
    cursors: Records,
    within: Bits,
    share: float,
    scratch: Pinned[Scratch],
    out: Run,
) -> int:
    """Counts on past the end of `out`, so that the caller learns how much room it needs."""
    found, hits = 0, scratch[0].hits
    cursor: Record
    for cursor in cursors:
        rewind(cursor)
        for hit in range(find(postings, cursor, within, share, 0, postings.row_count, hits)):
            cell = cursor.field << FIELD_SHIFT | np.int64(hits.rows[hit]) << POSITION_BITS
            bit, width = positions(postings, cursor, hits.indexes[hit])
            for _ in range(frequency(postings, cursor, hits.indexes[hit])):
                if found < len(out.terms):
                    out.terms[found] = cursor.clause
                    out.occurrences[found] = cell | read_bits(postings.data, bit, width)
                found, bit = found + 1, bit + width
    return found
