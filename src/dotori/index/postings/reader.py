"""Read the rows and the positions of lists, within a set of rows."""

from typing import cast

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, include, size_of
from dotori.index.postings.cursors import Hits, find, memory, rewind
from dotori.index.postings.dictionary import UNCOUNTED
from dotori.index.postings.layout import (
    FIELD_SHIFT,
    POSITION_BITS,
    Postings,
    Record,
    Records,
    read_bits,
)
from dotori.index.postings.payload import frequency, positions
from dotori.index.postings.writer import Run
from dotori.native import kernel
from dotori.native.bits import load_word, store_word


def rows_holding(postings: Postings, cursors: Records, within: Bits) -> Bits:
    """The rows of a set that any of the lists holds."""
    found = np.zeros(len(within), np.uint8)
    _mark_rows(postings, cursors, within, size_of(within) / postings.row_count, memory.hits, found)
    return found


def count_holding(
    postings: Postings, cursors: Records, within: Bits, counts: list[int]
) -> list[int]:
    """`counts`, with each UNCOUNTED replaced by the rows of a set that hold that clause."""
    filled = np.array(counts, np.int64)
    _count_rows(postings, cursors, within, memory.hits, np.empty(len(within), np.uint8), filled)
    return cast(list[int], filled.tolist())


def occurrences_in(postings: Postings, cursors: Records, within: Bits, expected: int = 0) -> Run:
    """The occurrences in a set of rows, list after list, each with its cursor's clause."""
    rows = size_of(within)
    size, share = expected or 8 * rows + 256, rows / postings.row_count
    while True:
        out = Run(np.empty(size, np.uint32), np.empty(size, np.int64))
        found = _read_occurrences(postings, cursors, within, share, memory.hits, out)
        if found <= size:
            return Run(out.terms[:found], out.occurrences[:found])
        size = found


@kernel
def _mark_rows(
    postings: Postings, cursors: Records, within: Bits, share: float, hits: Hits, found: Bits
) -> None:
    cursor: Record
    for cursor in cursors:
        if cursor.stride:
            rewind(cursor)
            for row in hits.rows[
                : find(postings, cursor, within, share, 0, postings.row_count, hits)
            ]:
                include(found, row)
        else:
            for byte in range(0, len(found), 8):
                held = load_word(postings.data, cursor.highs + byte) & load_word(within, byte)
                store_word(found, byte, load_word(found, byte) | held)


@kernel
def _count_rows(
    postings: Postings,
    cursors: Records,
    within: Bits,
    hits: Hits,
    found: Bits,
    counts: NDArray[np.int64],
) -> None:
    end, share = 0, size_of(within) / postings.row_count
    for clause, count in enumerate(counts):
        first = end
        while end < len(cursors) and cursors[end]["clause"] == clause:
            end += 1
        if count == UNCOUNTED:
            for byte in range(0, len(found), 8):
                store_word(found, byte, 0)
            _mark_rows(postings, cursors[first:end], within, share, hits, found)
            counts[clause] = size_of(found)


@kernel
def _read_occurrences(
    postings: Postings, cursors: Records, within: Bits, share: float, hits: Hits, out: Run
) -> int:
    """Counts on past the end of `out`, so that the caller learns how much room it needs."""
    found = 0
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
