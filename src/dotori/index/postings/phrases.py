"""Whether a row holds a phrase's terms in place."""

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, next_row, toggle
from dotori.index.postings.cursors import rewind, seek
from dotori.index.postings.layout import Postings, Record, Records, read_bits
from dotori.index.postings.parts import Parts, bytes_of, span_of
from dotori.index.postings.payload import frequency, positions
from dotori.native import helper, kernel

Slots = NDArray[np.int64]
"""A line for each: its clause, and its offset in positions. The rarest first is the quickest."""

NO_SLOTS: Slots = np.empty((0, 2), np.int64)


@kernel
def keep_in_place(parts: Parts, cursors: Records, slots: Slots, rows: Bits) -> None:
    """Take from a snapshot's set the rows that do not hold the phrase."""
    for cursor in cursors:
        rewind(cursor)
    for place, part in enumerate(parts):
        postings, own, kept = part.postings, cursors[span_of(cursors, place)], rows[bytes_of(part)]
        row = next_row(kept, 0, postings.row_count)
        while row < postings.row_count:
            toggle(kept, row, int(not is_in_place(postings, own, slots, row)))
            row = next_row(kept, row + 1, postings.row_count)


@helper
def is_in_place(postings: Postings, cursors: Records, slots: Slots, row: int) -> bool:
    """Rows must be asked about in ascending order."""
    cursor: Record
    for cursor in cursors:
        if cursor.clause == slots[0, 0] and seek(postings, cursor, row) == row:
            bit, width = positions(postings, cursor, cursor.index)
            for number in range(frequency(postings, cursor, cursor.index)):
                origin = read_bits(postings.data, bit + number * width, width) - slots[0, 1]
                if _rest_follows(postings, cursors, slots, cursor, origin):
                    return True
    return False


@helper
def _rest_follows(
    postings: Postings, cursors: Records, slots: Slots, first: Record, origin: int
) -> bool:
    cursor: Record
    for slot in range(1, len(slots)):
        for cursor in cursors:
            if (
                cursor.clause == slots[slot, 0]
                and cursor.field == first.field
                and seek(postings, cursor, first.row) == first.row
                and is_at(postings, cursor, origin + slots[slot, 1])
            ):
                break
        else:
            return False
    return True


@helper
def is_at(postings: Postings, cursor: Record, position: int) -> bool:
    return position_from(postings, cursor, position) == position


@helper
def position_from(postings: Postings, cursor: Record, least: int) -> int:
    """The current posting's first position from `least` on, or else its last."""
    bit, width = positions(postings, cursor, cursor.index)
    low, high = 0, frequency(postings, cursor, cursor.index) - 1
    while low < high:
        middle = (low + high) >> 1
        if read_bits(postings.data, bit + middle * width, width) < least:
            low = middle + 1
        else:
            high = middle
    return read_bits(postings.data, bit + low * width, width)
