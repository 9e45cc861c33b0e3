"""A posting's frequency and positions."""

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.cursors import block_of, has_blocks
from dotori.index.postings.layout import (
    BLOCK_POSTINGS,
    READ_BITS,
    WIDTH_BITS,
    Postings,
    Record,
    bytes_for,
    read_bits,
)
from dotori.native import helper
from dotori.native.bits import count_ones, prefetch

# For each width: the bits that whole numbers fill in one read, and the first bit of each number.
_WIDTHS = [max(width, 1) for width in range(1 << WIDTH_BITS)]
_WHOLE_BITS = np.array([READ_BITS - READ_BITS % width for width in _WIDTHS])
_FIRST_BITS = np.array([sum(1 << bit for bit in range(0, READ_BITS, width)) for width in _WIDTHS])


@helper
def frequency(postings: Postings, cursor: Record, index: int) -> int:
    offset, width, _ = _block_payload(postings, cursor, index)
    return read_bits(postings.data, 8 * offset + index % BLOCK_POSTINGS * width, width) + 1


@helper
def prefetch_frequency(postings: Postings, cursor: Record, index: int) -> None:
    prefetch(postings.data, _block_payload(postings, cursor, index)[0])


@helper
def positions(postings: Postings, cursor: Record, index: int) -> tuple[int, int]:
    """The bit at which a posting's positions start, and the width of each. They ascend."""
    offset, width, position_width = _block_payload(postings, cursor, index)
    first = index - index % BLOCK_POSTINGS
    if not first <= cursor.passed <= index:
        cursor.passed, cursor.repeats = first, 0
    bit = 8 * offset + (cursor.passed - first) * width
    repeats = cursor.repeats + _sum_packed(postings.data, bit, width, index - cursor.passed)
    cursor.passed, cursor.repeats = index, repeats
    offset += bytes_for(min(cursor.count - first, BLOCK_POSTINGS) * width)
    return 8 * offset + (index - first + repeats) * position_width, position_width


@helper
def _sum_packed(data: NDArray[np.uint8], bit: int, width: int, count: int) -> int:
    """A word at a time: each number's first bits are counted together, then the second, and on."""
    total, end, step = 0, bit + count * width, _WHOLE_BITS[width]
    while bit < end:
        word = read_bits(data, bit, min(step, end - bit))
        for plane in range(width):
            total += count_ones(word >> plane & _FIRST_BITS[width]) << plane
        bit += step
    return total


@helper
def _block_payload(postings: Postings, cursor: Record, index: int) -> tuple[int, int, int]:
    """Its offset, and the widths of its frequencies and of its positions."""
    offset, widths = cursor.payload, cursor.shape
    if has_blocks(cursor):
        block = block_of(postings, cursor, index)
        offset, widths = offset + block.offset, int(block.widths)
    return offset, widths >> WIDTH_BITS, widths & (1 << WIDTH_BITS) - 1
