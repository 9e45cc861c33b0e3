"""How postings lie in memory and on disk.

A term has one list for each field that holds it. A list is a run of blocks of up to 128 postings.
A block's bytes are three bit-packed sections: rows, frequencies less one, and positions. Rows are
gaps less one or, where the list is dense, a bitmap, which can be searched without decoding it.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.native import helper
from dotori.native.bits import load_word

Record = Any
"""One element of a structured array, whose fields kernels read as attributes."""
Records = NDArray[np.void]

BLOCK_POSTINGS = 128
BITMAP = 255
"""The `row_width` of a block whose rows are a bitmap."""
MAX_LENGTH = 2**16 - 1
"""A longer field is scored as if it had this many words."""
READ_BITS = 56
"""How many bits one unaligned load is sure to hold."""

# An occurrence is one int64, so that sorting and comparing it goes by field, row and position.
POSITION_BITS = 23
ROW_BITS = 20
FIELD_SHIFT = POSITION_BITS + ROW_BITS
MAX_POSITION = 2**POSITION_BITS - 1
MAX_ROW = 2**ROW_BITS - 1

TERM = np.dtype([("first_list", "u4"), ("documents", "u4")], align=True)
LIST = np.dtype([("field", "u4"), ("first_block", "u4")], align=True)
BLOCK = np.dtype(
    [
        ("last_row", "u4"),
        ("offset", "u4"),
        ("max_frequency", "u4"),
        ("min_length", "u2"),
        ("min_document_length", "u2"),
        # Rows that repeat a term tend to be long, so their own minima give a far tighter bound.
        ("min_repeating_length", "u2"),
        ("min_repeating_document_length", "u2"),
        ("count", "u1"),
        ("row_width", "u1"),
        ("frequency_width", "u1"),
        ("position_width", "u1"),
    ],
    align=True,
)
DENSE = -1
LENGTH_COLUMN = np.dtype([("start", "i8"), ("count", "i8"), ("rows_start", "i8")], align=True)
"""A rare field lists the rows that have it. Otherwise `rows_start` is DENSE."""


class Lengths(NamedTuple):
    """The words in each field of each row. The last column is for whole documents."""

    columns: Records
    values: NDArray[np.uint16]
    rows: NDArray[np.uint32]


class Postings(NamedTuple):
    """`terms` and `lists` end with a sentinel, so each entry stops where the next one starts."""

    terms: Records
    lists: Records
    blocks: Records
    data: NDArray[np.uint8]


@helper
def read_bits(data: NDArray[np.uint8], bit: int, width: int) -> int:
    word: int = load_word(data, bit >> 3)
    return (word >> (bit & 7)) & ((1 << width) - 1)


@helper
def length_of(lengths: Lengths, column: Record, row: int) -> int:
    """The length of a field in a row that has it."""
    if column.rows_start == DENSE:
        return int(lengths.values[np.uint64(column.start + row)])
    low, high = 0, column.count - 1
    while low < high:
        middle = (low + high) >> 1
        if lengths.rows[column.rows_start + middle] < row:
            low = middle + 1
        else:
            high = middle
    return int(lengths.values[column.start + low])
