"""A cursor walks one list. It only moves forward, and decodes no more than it passes."""

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.layout import (
    BITMAP,
    READ_BITS,
    Postings,
    Record,
    read_bits,
)
from dotori.native import helper
from dotori.native.bits import count_ones, trailing_zeros

END = 2**31 - 1
"""The row of a cursor that has passed its last posting."""

CURSOR = np.dtype(
    [
        (name, "i8")
        for name in (
            "clause",
            "field",
            "first_block",
            "end_block",
            "block",
            "index",  # of the current posting in its block
            "row",
            "rows_bit",  # where the block's rows start; in a bitmap, where row 0 would be
            "frequencies_bit",
            "window_block",  # the first block that reaches the window being scored
            "is_rival",  # only the best of a clause's rivals counts
        )
    ]
    + [("share", "f8")],
    align=True,
)


@helper
def rewind(cursor: Record) -> None:
    cursor.block = cursor.first_block - 1
    cursor.window_block = cursor.first_block
    cursor.row = -1


@helper
def seek(postings: Postings, cursor: Record, target: int) -> int:
    """Move to the first posting at or after the target row, and return its row."""
    if cursor.row >= target:
        return int(cursor.row)
    if cursor.row < 0 or postings.blocks[cursor.block]["last_row"] < target:
        number = max(cursor.block + 1, cursor.window_block)
        while number < cursor.end_block and postings.blocks[number]["last_row"] < target:
            number += 1
        if number == cursor.end_block:
            cursor.row = END
            return END
        _enter(postings, cursor, number)
    width = postings.blocks[cursor.block]["row_width"]
    if width == BITMAP:
        _seek_in_bitmap(postings.data, cursor, target)
    else:
        _seek_in_gaps(postings.data, cursor, target, width)
    return int(cursor.row)


@helper
def frequency(postings: Postings, cursor: Record, index: int) -> int:
    """The frequency of a posting of the cursor's block."""
    width = postings.blocks[cursor.block]["frequency_width"]
    return read_bits(postings.data, cursor.frequencies_bit + index * width, width) + 1


@helper
def read_rows(postings: Postings, cursor: Record, end: int, rows: NDArray[np.int64]) -> int:
    """Copy the rows below `end`, from the current posting to the end of its block at most.

    The cursor stays on the last one copied. Returns how many there were.
    """
    block: Record = postings.blocks[cursor.block]
    row, count, remaining = cursor.row, 1, block.count - cursor.index
    rows[0] = row
    if block.row_width == BITMAP:
        stop = min(end, block.last_row + 1)
        for start in range(row + 1, stop, READ_BITS):
            word = read_bits(postings.data, cursor.rows_bit + start, min(READ_BITS, stop - start))
            while word:
                rows[np.uint64(count)] = start + trailing_zeros(word)
                count += 1
                word &= word - 1
    else:
        width = block.row_width
        bit = cursor.rows_bit + cursor.index * width
        while count < remaining:
            bit += width
            row += read_bits(postings.data, bit, width) + 1
            if row >= end:
                break
            rows[np.uint64(count)] = row
            count += 1
    cursor.row = rows[count - 1]
    cursor.index += count - 1
    return count


@helper
def next_shared(postings: Postings, cursor: Record, rows: NDArray[np.int64], index: int) -> int:
    """Leapfrog to the first of `rows[index:]` that the list holds. Returns its index."""
    count = len(rows)
    while index < count:
        row = seek(postings, cursor, rows[index])
        if row == rows[index]:
            return index
        index += 1
        if index < count and rows[index] < row:
            index = _first_at_least(rows, index, count, row)
    return count


@helper
def _first_at_least(rows: NDArray[np.int64], low: int, count: int, row: int) -> int:
    # Rows are distinct, so the answer is at most this far. If none is missing, it is right there.
    high = min(count, low + row - rows[low])
    if rows[high - 1] < row:
        return high
    while low < high:
        middle = (low + high) >> 1
        if rows[middle] < row:
            low = middle + 1
        else:
            high = middle
    return low


@helper
def _enter(postings: Postings, cursor: Record, number: int) -> None:
    """Stand just before a block's first posting."""
    block: Record = postings.blocks[number]
    before = postings.blocks[number - 1]["last_row"] if number > cursor.first_block else -1
    start = 8 * block.offset
    if block.row_width == BITMAP:
        cursor.rows_bit, size = start - (before + 1), block.last_row - before
    else:
        cursor.rows_bit, size = start, np.int64(block.count) * block.row_width
    cursor.frequencies_bit = start + ((size + 7) & ~7)
    cursor.block, cursor.index, cursor.row = number, -1, before


@helper
def _seek_in_gaps(data: NDArray[np.uint8], cursor: Record, target: int, width: int) -> None:
    row, index = cursor.row, cursor.index
    bit = cursor.rows_bit + index * width
    while row < target:
        index, bit = index + 1, bit + width
        row += read_bits(data, bit, width) + 1
    cursor.row, cursor.index = row, index


@helper
def _seek_in_bitmap(data: NDArray[np.uint8], cursor: Record, target: int) -> None:
    index = cursor.index + 1
    for row in range(cursor.row + 1, target, READ_BITS):
        index += count_ones(read_bits(data, cursor.rows_bit + row, min(READ_BITS, target - row)))
    word = read_bits(data, cursor.rows_bit + target, READ_BITS)
    while word == 0:
        target += READ_BITS
        word = read_bits(data, cursor.rows_bit + target, READ_BITS)
    cursor.row, cursor.index = target + trailing_zeros(word), index
