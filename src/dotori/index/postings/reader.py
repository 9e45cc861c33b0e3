"""Read the rows and the positions of lists."""

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.cursors import END, frequency, next_shared, read_rows, rewind, seek
from dotori.index.postings.layout import (
    BLOCK_POSTINGS,
    FIELD_SHIFT,
    POSITION_BITS,
    Postings,
    Record,
    Records,
    read_bits,
)
from dotori.index.postings.writer import Run
from dotori.native import kernel


def rows_in(postings: Postings, cursors: Records, row_count: int) -> NDArray[np.bool_]:
    """For each row of the segment, whether any of the lists holds it."""
    found = np.zeros(row_count, np.bool_)
    _mark_rows(postings, cursors, np.empty(BLOCK_POSTINGS, np.int64), found)
    return found


def rows_among(postings: Postings, cursors: Records, rows: NDArray[np.int64]) -> NDArray[np.bool_]:
    """For each of some ascending rows, whether any of the lists holds it. Skips what it can."""
    found = np.zeros(len(rows), np.bool_)
    _probe_rows(postings, cursors, rows, found)
    return found


def occurrences_in(
    postings: Postings, cursors: Records, rows: NDArray[np.int64], expected: int = 0
) -> Run:
    """The occurrences in some ascending rows, list after list, each with its cursor's clause."""
    size = expected or 4 * len(rows) + 256
    while True:
        out = Run(np.empty(size, np.uint32), np.empty(size, np.int64))
        found = _read_occurrences(postings, cursors, rows, out)
        if found <= size:
            return Run(out.terms[:found], out.occurrences[:found])
        size = found


@kernel
def _mark_rows(
    postings: Postings, cursors: Records, buffer: NDArray[np.int64], found: NDArray[np.bool_]
) -> None:
    for cursor in cursors:
        rewind(cursor)
        while seek(postings, cursor, cursor["row"] + 1) != END:
            for index in range(read_rows(postings, cursor, END, buffer)):
                found[buffer[index]] = True


@kernel
def _probe_rows(
    postings: Postings, cursors: Records, rows: NDArray[np.int64], found: NDArray[np.bool_]
) -> None:
    for cursor in cursors:
        rewind(cursor)
        index = next_shared(postings, cursor, rows, 0)
        while index < len(rows):
            found[index] = True
            index = next_shared(postings, cursor, rows, index + 1)


@kernel
def _read_occurrences(
    postings: Postings, cursors: Records, rows: NDArray[np.int64], out: Run
) -> int:
    """Counts on past the end of `out`, so that the caller learns how much room it needs."""
    found = 0
    cursor: Record
    for cursor in cursors:
        rewind(cursor)
        block_number, passed, bit = -1, 0, 0
        index = next_shared(postings, cursor, rows, 0)
        while index < len(rows):
            block: Record = postings.blocks[cursor.block]
            if cursor.block != block_number:
                frequency_bits = np.int64(block.count) * block.frequency_width
                bit = cursor.frequencies_bit + ((frequency_bits + 7) & ~7)
                block_number, passed = cursor.block, 0
            for earlier in range(passed, cursor.index):
                bit += frequency(postings, cursor, earlier) * block.position_width
            cell = cursor.field << FIELD_SHIFT | cursor.row << POSITION_BITS
            for _ in range(frequency(postings, cursor, cursor.index)):
                if found < len(out.terms):
                    out.terms[found] = cursor.clause
                    out.occurrences[found] = cell | read_bits(
                        postings.data, bit, block.position_width
                    )
                found, bit = found + 1, bit + block.position_width
            passed = cursor.index + 1
            index = next_shared(postings, cursor, rows, index + 1)
    return found
