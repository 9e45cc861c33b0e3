"""Write sorted occurrences as the lists that layout.py describes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import include
from dotori.index.postings.layout import (
    BLOCK_POSTINGS,
    FIELD_SHIFT,
    MAX_LENGTH,
    MAX_POSITION,
    MAX_ROW,
    POSITION_BITS,
    RATIO_UNIT,
    WIDTH_BITS,
    Lengths,
    Postings,
    Record,
    bytes_for,
    length_of,
    row_coding,
)
from dotori.native import helper, kernel
from dotori.native.bits import bit_length, store_word

Numbers = NDArray[np.int64]


class Scratch(NamedTuple):
    rows: Numbers
    """Of the list being written."""
    firsts: Numbers
    """Where each of those rows' occurrences start, and where the last one's end."""
    repeats: Numbers
    last_term_of_row: NDArray[np.int32]


@kernel
def encode_lists(
    occurrences: Numbers, starts: Numbers, lengths: Lengths, out: Postings, scratch: Scratch
) -> tuple[int, int]:
    """Returns how many blocks and bytes they took."""
    blocks = size = 0
    for term in range(len(starts) - 1):
        out.terms[term]["offset"], start = size, starts[term]
        while start < starts[term + 1]:
            field = occurrences[start] >> FIELD_SHIFT
            count = _list_rows(occurrences, start, starts[term + 1], scratch)
            is_only_list = start == starts[term] and scratch.firsts[count] == starts[term + 1]
            out.terms[term]["documents"] += count if is_only_list else _unseen(term, count, scratch)
            size = _write_list(occurrences, field, count, out, blocks + 1, size, scratch)
            if count > BLOCK_POSTINGS:
                blocks = _bound_list(field, count, lengths, out, blocks + 1, scratch)
            start = scratch.firsts[count]
    out.terms[-1]["offset"] = size
    return blocks, size


@helper
def _list_rows(occurrences: Numbers, start: int, end: int, scratch: Scratch) -> int:
    """Note the rows of the first field among some occurrences, and count them."""
    field, cell, count = occurrences[start] >> FIELD_SHIFT, -1, 0
    while start < end and occurrences[np.uint64(start)] >> FIELD_SHIFT == field:
        previous, cell = cell, occurrences[np.uint64(start)] >> POSITION_BITS
        scratch.rows[np.uint64(count)], scratch.firsts[np.uint64(count)] = cell & MAX_ROW, start
        start, count = start + 1, count + (cell != previous)
    scratch.firsts[count] = start
    return count


@helper
def _unseen(term: int, count: int, scratch: Scratch) -> int:
    """How many of the rows no earlier field of the term had."""
    unseen = 0
    for row in scratch.rows[:count]:
        unseen += scratch.last_term_of_row[np.uint64(row)] != term
        scratch.last_term_of_row[np.uint64(row)] = term
    return unseen


@helper
def _write_list(
    occurrences: Numbers,
    field: int,
    count: int,
    out: Postings,
    first_block: int,
    offset: int,
    scratch: Scratch,
) -> int:
    payload_size = _measure_blocks(occurrences, count, out, first_block, scratch)
    low_width, stride, end_mark = row_coding(count, out.row_count)
    highs_size = bytes_for(end_mark + 1)
    size = highs_size + bytes_for(count * low_width) + payload_size
    shape = first_block if count > BLOCK_POSTINGS else int(out.blocks[first_block]["widths"])
    for value in (field, count, size, shape):
        offset = _write_varint(value, out.data, offset)

    for index in range(count):
        include(out.data, 8 * offset + (scratch.rows[index] >> low_width) + stride * index)
    include(out.data, 8 * offset + end_mark)
    offset = _pack(scratch.rows[:count], low_width, out.data, offset + highs_size)
    for first in range(0, count, BLOCK_POSTINGS):
        end = min(first + BLOCK_POSTINGS, count)
        widths = out.blocks[first_block + first // BLOCK_POSTINGS]["widths"]
        for index in range(first, end):
            scratch.repeats[index - first] = _frequency(scratch, index) - 1
        offset = _pack(scratch.repeats[: end - first], widths >> WIDTH_BITS, out.data, offset)
        placed = occurrences[scratch.firsts[first] : scratch.firsts[end]]
        offset = _pack(placed, widths & (1 << WIDTH_BITS) - 1, out.data, offset)
    return offset


@helper
def _measure_blocks(
    occurrences: Numbers, count: int, out: Postings, first_block: int, scratch: Scratch
) -> int:
    """Choose each block's widths, and return the size of the payload."""
    size = 0
    for first in range(0, count, BLOCK_POSTINGS):
        end = min(first + BLOCK_POSTINGS, count)
        placed = occurrences[scratch.firsts[first] : scratch.firsts[end]]
        most = all_bits = 0
        for index in range(first, end):
            most = max(most, _frequency(scratch, index))
        for index in range(len(placed)):
            all_bits |= placed[index]
        width, position_width = bit_length(most - 1), bit_length(all_bits & MAX_POSITION)
        block: Record = out.blocks[first_block + first // BLOCK_POSTINGS]
        block.last_row, block.offset = scratch.rows[end - 1], size
        block.max_frequency = min(most, MAX_LENGTH)
        block.widths = width << WIDTH_BITS | position_width
        size += bytes_for((end - first) * width) + bytes_for(len(placed) * position_width)
    return size


@helper
def _bound_list(
    field: int, count: int, lengths: Lengths, out: Postings, first_block: int, scratch: Scratch
) -> int:
    """Note the least lengths of each block and of the whole. Returns the next free block."""
    whole: Record = out.blocks[first_block - 1]
    end_block = first_block + -(-count // BLOCK_POSTINGS)
    whole.max_frequency = 1
    for by_document in range(2):
        column = lengths.columns[-1 if by_document else field]
        whole.min_length[by_document] = whole.min_ratio[by_document] = MAX_LENGTH
        for number in range(first_block, end_block):
            first = (number - first_block) * BLOCK_POSTINGS
            shortest = ratio = float(MAX_LENGTH)
            for index in range(first, min(first + BLOCK_POSTINGS, count)):
                length, tf = (
                    length_of(lengths, column, scratch.rows[index]),
                    _frequency(scratch, index),
                )
                shortest = min(shortest, length)
                ratio = min(ratio, RATIO_UNIT * length / tf + MAX_LENGTH * (tf == 1))
            block: Record = out.blocks[number]
            block.min_length[by_document], block.min_ratio[by_document] = shortest, ratio
            whole.min_length[by_document] = min(whole.min_length[by_document], shortest)
            whole.min_ratio[by_document] = min(whole.min_ratio[by_document], ratio)
            whole.max_frequency = max(whole.max_frequency, block.max_frequency)
    return end_block


@helper
def _frequency(scratch: Scratch, index: int) -> int:
    return int(scratch.firsts[np.uint64(index + 1)] - scratch.firsts[np.uint64(index)])


@helper
def _write_varint(value: int, data: NDArray[np.uint8], offset: int) -> int:
    while value >= 0x80:
        data[offset] = value & 0x7F | 0x80
        value, offset = value >> 7, offset + 1
    data[offset] = value
    return offset + 1


@helper
def _pack(values: Numbers, width: int, data: NDArray[np.uint8], offset: int) -> int:
    """Write the low `width` bits of each value, and return the offset of the next free byte."""
    pending = bits = 0
    for index in range(len(values) if width else 0):
        pending |= (values[index] & ((1 << width) - 1)) << bits
        bits += width
        store_word(data, offset, pending)
        offset += bits >> 3
        pending >>= bits & ~7
        bits &= 7
    return offset + (bits > 0)
