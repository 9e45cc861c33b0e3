"""Whether a row holds a phrase's terms in place."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, next_row, toggle
from dotori.index.postings.cursors import CURSOR, rewind, seek
from dotori.index.postings.layout import Postings, Record, Records, read_bits
from dotori.index.postings.payload import frequency, positions
from dotori.native import helper, kernel


class Slots(NamedTuple):
    cursors: Records
    """In order of slot. Each has its slot's number as its clause."""
    offsets: NDArray[np.int64]
    """Of each slot, in positions."""


NO_PHRASE = Slots(np.empty(0, CURSOR), np.empty(0, np.int64))


@kernel
def keep_in_place(postings: Postings, phrase: Slots, rows: Bits) -> None:
    """Take from a set the rows that do not hold the phrase."""
    for cursor in phrase.cursors:
        rewind(cursor)
    row = next_row(rows, 0, postings.row_count)
    while row < postings.row_count:
        toggle(rows, row, int(not is_in_place(postings, phrase, row)))
        row = next_row(rows, row + 1, postings.row_count)


@helper
def is_in_place(postings: Postings, phrase: Slots, row: int) -> bool:
    """Rows must be asked about in ascending order."""
    cursor: Record
    for cursor in phrase.cursors:
        seek(postings, cursor, row)
    for cursor in phrase.cursors:
        if cursor.clause == 0 and cursor.row == row:
            bit, width = positions(postings, cursor, cursor.index)
            for number in range(frequency(postings, cursor, cursor.index)):
                origin = read_bits(postings.data, bit + number * width, width) - phrase.offsets[0]
                if _rest_follows(postings, phrase, cursor, origin):
                    return True
    return False


@helper
def _rest_follows(postings: Postings, phrase: Slots, first: Record, origin: int) -> bool:
    filled = 1
    cursor: Record
    for cursor in phrase.cursors:
        if cursor.clause == filled and cursor.row == first.row and cursor.field == first.field:
            filled += _is_at(postings, cursor, origin + phrase.offsets[filled])
    return filled == len(phrase.offsets)


@helper
def _is_at(postings: Postings, cursor: Record, position: int) -> bool:
    bit, width = positions(postings, cursor, cursor.index)
    low, high = 0, frequency(postings, cursor, cursor.index) - 1
    while low < high:
        middle = (low + high) >> 1
        if read_bits(postings.data, bit + middle * width, width) < position:
            low = middle + 1
        else:
            high = middle
    return read_bits(postings.data, bit + low * width, width) == position
