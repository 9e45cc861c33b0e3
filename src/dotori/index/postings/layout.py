"""How postings lie in memory and on disk.

A term has one list for each field that holds it. A list's bytes are:

header   Four varints: its field, its postings, the size of the rest, and its shape.
rows     Elias-Fano: each row's high bits in unary, and then all the low bits. A dense list has a
         bitmap instead. Both end with a mark past the last row, so readers need not count.
payload  For each block of 128 postings: frequencies less one, and then positions, bit-packed.

A list of one block has its payload's two bit widths as its shape. A longer one has the number of
its first `BLOCK`, and the record before that one bounds the whole list.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.native import helper
from dotori.native.bits import bit_length, load_word

Record = Any
"""One element of a structured array, whose fields kernels read as attributes."""
Records = NDArray[np.void]

BLOCK_POSTINGS = 128
BITMAP_ROWS = 24
"""A list is a bitmap if it holds at least one row in this many."""
WIDTH_BITS = 5
"""A payload's `widths` are its frequencies' width, and below that its positions' in these bits."""
RATIO_UNIT = 8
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

TERM = np.dtype([("offset", "u4"), ("documents", "u4")], align=True)
BLOCK = np.dtype(
    [
        ("last_row", "u4"),
        ("offset", "u4"),  # in the list's payload
        ("max_frequency", "u2"),  # MAX_LENGTH stands for any more
        ("widths", "u2"),
        # Each by the field's length, and by the whole document's.
        ("min_length", "u2", 2),
        ("min_ratio", "u2", 2),  # of length to frequency in rows that repeat the term, in eighths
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
    terms: Records
    """It ends with a sentinel, so each term's lists stop where the next one's start."""
    blocks: Records
    data: NDArray[np.uint8]
    row_count: int


@helper
def read_bits(data: NDArray[np.uint8], bit: int, width: int) -> int:
    word: int = load_word(data, bit >> 3)
    return (word >> (bit & 7)) & ((1 << width) - 1)


@helper
def bytes_for(bits: int) -> int:
    return (bits + 7) >> 3


@helper
def row_coding(count: int, row_count: int) -> tuple[int, int, int]:
    """A list's low width and stride, and the place of its end mark.

    A posting sets the high bit at (row >> low width) + stride * index. A bitmap has 0 for both.
    """
    if count * BITMAP_ROWS >= row_count:
        return 0, 0, row_count
    low_width = bit_length(row_count // count) - 1
    return low_width, 1, ((row_count - 1) >> low_width) + 1 + count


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
