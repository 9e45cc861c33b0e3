"""A cursor walks the rows of one list. It only moves forward, and decodes little that it passes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, holds, next_row
from dotori.index.postings.layout import (
    BLOCK_POSTINGS,
    READ_BITS,
    Postings,
    Record,
    read_bits,
)
from dotori.native import helper
from dotori.native.bits import count_ones, load_word, trailing_zeros

CURSOR = np.dtype(
    [
        (name, "i8")
        for name in (
            "place",  # of its segment, in the snapshot
            "clause",
            "field",
            "is_rival",  # only the best of a clause's rivals counts
            "count",
            "shape",
            "low_width",
            "stride",
            "highs",  # this and the next two are offsets in the data
            "lows",
            "payload",
            "index",  # of the current posting
            "row",  # the segment's row count or more, once past the last posting
            "passed",  # the posting whose positions were last looked for
            "repeats",  # how many occurrences beyond their first its block's earlier postings have
        )
    ]
    + [("share", "f8"), ("most", "f8")],  # `most` bounds what the list adds to a score
    align=True,
)

# One seek takes about as long as decoding this many postings, or scanning this many rows of a set.
SEEK_POSTINGS = 16
_SEEK_ROWS = 2_048


class Hits(NamedTuple):
    """Some postings of one list, ascending."""

    rows: NDArray[np.uint32]
    indexes: NDArray[np.uint32]


@helper
def rewind(cursor: Record) -> None:
    cursor.row = cursor.index = cursor.passed = -1


@helper
def has_blocks(cursor: Record) -> bool:
    return bool(cursor.count > BLOCK_POSTINGS)


@helper
def block_of(postings: Postings, cursor: Record, index: int) -> Record:
    return postings.blocks[np.uint64(cursor.shape + index // BLOCK_POSTINGS)]


@helper
def seek(postings: Postings, cursor: Record, target: int) -> int:
    """Move to the first posting at or after the target, and return its row."""
    if cursor.row < target:
        row, index = cursor.row + 1, cursor.index + 1
        while has_blocks(cursor) and index < cursor.count:
            last_row = block_of(postings, cursor, index).last_row
            if last_row >= target:
                break
            row, index = last_row + 1, min((index | BLOCK_POSTINGS - 1) + 1, cursor.count)
        if cursor.stride:
            _scan_codes(postings.data, cursor, row, index, target)
        else:
            _scan_bitmap(postings.data, cursor, row, index, target)
    return int(cursor.row)


@helper
def find(
    postings: Postings, cursor: Record, wanted: Bits, share: float, start: int, end: int, hits: Hits
) -> int:
    """List the postings from `start` to `end` whose rows are wanted, and count them.

    `share` is about how many of those rows are wanted. If it is 1, `wanted` may go unread.
    """
    density = cursor.count / postings.row_count
    worth = density / SEEK_POSTINGS - 1 / _SEEK_ROWS
    if share < (worth if cursor.stride else 1 / _SEEK_ROWS):
        return _leapfrog(postings, cursor, wanted, start, end, hits)
    if seek(postings, cursor, start) >= end:
        return 0
    if share < 1 and not cursor.stride:
        return _intersect_bitmap(postings.data, cursor, wanted, end, hits)
    count = _decode(postings.data, cursor, end, hits)
    return _keep_wanted(wanted, hits, count) if share < 1 else count


@helper
def _scan_codes(data: NDArray[np.uint8], cursor: Record, row: int, index: int, target: int) -> None:
    """Before a posting's high bit there are `index` ones, and as many zeros as its high part."""
    width, highs = cursor.low_width, 8 * cursor.highs
    bit = (row >> width) + index
    for step in (READ_BITS, 8):
        ones = count_ones(read_bits(data, highs + bit, step))
        while bit + step - index - ones < target >> width:
            bit, index = bit + step, index + ones
            ones = count_ones(read_bits(data, highs + bit, step))
    while True:
        bit = _next_one(data, highs + bit) - highs
        row = (bit - index) << width | read_bits(data, 8 * cursor.lows + index * width, width)
        if row >= target:
            break
        bit, index = bit + 1, index + 1
    cursor.row, cursor.index = row, index


@helper
def _scan_bitmap(
    data: NDArray[np.uint8], cursor: Record, row: int, index: int, target: int
) -> None:
    highs = 8 * cursor.highs
    while row < target:
        index += count_ones(read_bits(data, highs + row, min(READ_BITS, target - row)))
        row += READ_BITS
    cursor.row, cursor.index = _next_one(data, highs + target) - highs, index


@helper
def _next_one(data: NDArray[np.uint8], bit: int) -> int:
    word = read_bits(data, bit, READ_BITS)
    while word == 0:
        bit += READ_BITS
        word = read_bits(data, bit, READ_BITS)
    return int(bit + trailing_zeros(word))


@helper
def _decode(data: NDArray[np.uint8], cursor: Record, end: int, hits: Hits) -> int:
    """Every posting from the current one. The cursor stops on the first that is not below `end`."""
    width, stride, first = cursor.low_width, cursor.stride, cursor.index
    high = cursor.row >> width
    high_bit, low_bit = 8 * cursor.highs + high + stride * first, 8 * cursor.lows + first * width
    count = 0
    while True:
        word = read_bits(data, high_bit, READ_BITS)
        while word:
            row = (high + trailing_zeros(word)) << width | read_bits(data, low_bit, width)
            if row >= end:
                cursor.row, cursor.index = row, first + count
                return count
            hits.rows[np.uint64(count)], hits.indexes[np.uint64(count)] = row, first + count
            count, high, low_bit = count + 1, high - stride, low_bit + width
            word &= word - 1
        high, high_bit = high + READ_BITS, high_bit + READ_BITS


@helper
def _keep_wanted(wanted: Bits, hits: Hits, count: int) -> int:
    kept, first = 0, hits.indexes[0]
    for place in range(count):
        row = hits.rows[np.uint64(place)]
        hits.rows[np.uint64(kept)], hits.indexes[np.uint64(kept)] = row, first + place
        kept += holds(wanted, row)
    return kept


@helper
def _intersect_bitmap(
    data: NDArray[np.uint8], cursor: Record, wanted: Bits, end: int, hits: Hits
) -> int:
    bitmap, index, count = cursor.highs, cursor.index, 0
    ahead = -1 << (cursor.row & 63)
    for first in range(cursor.row & ~63, end, 64):
        word, ahead = load_word(data, bitmap + (first >> 3)) & ahead, -1
        shared = word & load_word(wanted, first >> 3)
        while shared:
            hits.rows[np.uint64(count)] = first + trailing_zeros(shared)
            hits.indexes[np.uint64(count)] = index + count_ones(word & ~shared & shared - 1)
            count += 1
            shared &= shared - 1
        index += count_ones(word)
    while count and hits.rows[count - 1] >= end:
        count -= 1
    return count


@helper
def _leapfrog(
    postings: Postings, cursor: Record, wanted: Bits, start: int, end: int, hits: Hits
) -> int:
    count, row = 0, next_row(wanted, start, end)
    while row < end:
        may_hold = cursor.stride or read_bits(postings.data, 8 * cursor.highs + row, 1)
        if may_hold and seek(postings, cursor, row) == row:
            hits.rows[np.uint64(count)], hits.indexes[np.uint64(count)] = row, cursor.index
            count += 1
        row = next_row(wanted, max(row + 1, cursor.row), end)
    return count
