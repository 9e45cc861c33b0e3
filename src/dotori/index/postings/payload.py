"""A posting's frequency and positions."""

from dotori.index.postings.cursors import block_of, has_blocks
from dotori.index.postings.layout import (
    BLOCK_POSTINGS,
    WIDTH_BITS,
    Postings,
    Record,
    bytes_for,
    read_bits,
)
from dotori.native import helper
from dotori.native.bits import prefetch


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
    repeats = cursor.repeats
    for earlier in range(cursor.passed - first, index - first):
        repeats += read_bits(postings.data, 8 * offset + earlier * width, width)
    cursor.passed, cursor.repeats = index, repeats
    offset += bytes_for(min(cursor.count - first, BLOCK_POSTINGS) * width)
    return 8 * offset + (index - first + repeats) * position_width, position_width


@helper
def _block_payload(postings: Postings, cursor: Record, index: int) -> tuple[int, int, int]:
    """Its offset, and the widths of its frequencies and of its positions."""
    offset, widths = cursor.payload, cursor.shape
    if has_blocks(cursor):
        block = block_of(postings, cursor, index)
        offset, widths = offset + block.offset, int(block.widths)
    return offset, widths >> WIDTH_BITS, widths & (1 << WIDTH_BITS) - 1
