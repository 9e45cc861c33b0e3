"""Turn a stream of occurrences into postings. New segments and merges both come through here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.layout import (
    BITMAP,
    BLOCK,
    BLOCK_POSTINGS,
    FIELD_SHIFT,
    LIST,
    MAX_LENGTH,
    MAX_POSITION,
    MAX_ROW,
    POSITION_BITS,
    TERM,
    Lengths,
    Postings,
    Record,
    length_of,
)
from dotori.native import helper, kernel
from dotori.native.bits import bit_length, store_word

# Rows become a bitmap when that takes at most this many bits a posting.
_BITMAP_BITS = 12
# The three sections together never need more.
_MAX_BYTES_PER_OCCURRENCE = 9


class Run(NamedTuple):
    """Occurrences with their term numbers. Across all runs, each term's must ascend."""

    terms: NDArray[np.uint32]
    occurrences: NDArray[np.int64]


class _Scratch(NamedTuple):
    gaps: NDArray[np.int64]
    frequencies: NDArray[np.int64]
    last_term_of_row: NDArray[np.int32]


def count_occurrences(runs: Sequence[Run], term_count: int) -> NDArray[np.int64]:
    counts = np.zeros(term_count, np.int64)
    for run in runs:
        _count(run.terms, counts)
    return counts


def write_postings(
    runs: list[Run],
    counts: NDArray[np.int64],
    order: NDArray[np.int64],
    lengths: Lengths,
    row_count: int,
) -> Postings:
    """Postings for the term numbers in `order`, in that order. It empties `runs` as it goes."""
    starts = np.concatenate([[0], np.cumsum(counts[order])])
    next_place = np.zeros(len(counts), np.int64)
    next_place[order] = starts[:-1]
    occurrences = np.empty(starts[-1], np.int64)
    runs.reverse()
    while runs:
        _scatter(runs.pop(), next_place, occurrences)

    list_count = _count_lists(occurrences, starts)
    postings = Postings(
        terms=np.zeros(len(order) + 1, TERM),
        lists=np.zeros(list_count + 1, LIST),
        blocks=np.zeros(list_count + len(occurrences) // BLOCK_POSTINGS, BLOCK),
        data=np.zeros(_MAX_BYTES_PER_OCCURRENCE * len(occurrences) + 16, np.uint8),
    )
    gaps, frequencies = np.empty((2, BLOCK_POSTINGS), np.int64)
    scratch = _Scratch(gaps, frequencies, np.full(row_count, -1, np.int32))
    block_count, size = _encode(occurrences, starts, lengths, postings, scratch)
    # Readers load eight bytes at a time, so the data ends with as many to spare.
    return postings._replace(blocks=postings.blocks[:block_count], data=postings.data[: size + 8])


@kernel
def _count(terms: NDArray[np.uint32], counts: NDArray[np.int64]) -> None:
    for term in terms:
        counts[term] += 1


@kernel
def _scatter(run: Run, next_place: NDArray[np.int64], out: NDArray[np.int64]) -> None:
    for index, term in enumerate(run.terms):
        out[next_place[term]] = run.occurrences[index]
        next_place[term] += 1


@kernel
def _count_lists(occurrences: NDArray[np.int64], starts: NDArray[np.int64]) -> int:
    count = len(starts) - 1
    for term in range(len(starts) - 1):
        for index in range(np.uint64(starts[term] + 1), np.uint64(starts[term + 1])):
            count += occurrences[index] >> FIELD_SHIFT != occurrences[index - 1] >> FIELD_SHIFT
    return count


@kernel
def _encode(
    occurrences: NDArray[np.int64],
    starts: NDArray[np.int64],
    lengths: Lengths,
    out: Postings,
    scratch: _Scratch,
) -> tuple[int, int]:
    lists = blocks = size = 0
    for term in range(len(starts) - 1):
        out.terms[term]["first_list"] = lists
        start, field, previous_row = starts[term], -1, -1
        while start < starts[term + 1]:
            if occurrences[start] >> FIELD_SHIFT != field:
                field, previous_row = occurrences[start] >> FIELD_SHIFT, -1
                out.lists[lists]["field"] = field
                out.lists[lists]["first_block"] = blocks
                lists += 1
            block: Record = out.blocks[blocks]
            rest = occurrences[start : starts[term + 1]]
            used, unseen = _describe_block(block, rest, previous_row, term, lengths, scratch)
            block.offset = size
            size = _write_block(block, rest[:used], previous_row, out.data, scratch)
            out.terms[term]["documents"] += unseen
            start, previous_row, blocks = start + used, block.last_row, blocks + 1
    out.terms[-1]["first_list"] = lists
    out.lists[-1]["first_block"] = blocks
    return blocks, size


@helper
def _describe_block(
    block: Record,
    occurrences: NDArray[np.int64],
    previous_row: int,
    term: int,
    lengths: Lengths,
    scratch: _Scratch,
) -> tuple[int, int]:
    """Fill a block from the front of a term's occurrences.

    Returns how many it took, and how many of its rows no earlier field of the term had.
    """
    field = occurrences[0] >> FIELD_SHIFT
    used = count = unseen = all_gaps = all_positions = max_frequency = 0
    block.min_length = block.min_repeating_length = MAX_LENGTH
    block.min_document_length = block.min_repeating_document_length = MAX_LENGTH
    row = previous_row
    while count < BLOCK_POSTINGS and used < len(occurrences):
        first, cell = used, occurrences[used] >> POSITION_BITS
        if occurrences[used] >> FIELD_SHIFT != field:
            break
        while used < len(occurrences) and occurrences[used] >> POSITION_BITS == cell:
            all_positions |= occurrences[used] & MAX_POSITION
            used += 1
        scratch.gaps[count] = (cell & MAX_ROW) - row - 1
        scratch.frequencies[count] = used - first - 1
        row = cell & MAX_ROW
        all_gaps |= scratch.gaps[count]
        max_frequency = max(max_frequency, used - first)
        _note_lengths(block, lengths, field, row, used - first > 1)
        unseen += scratch.last_term_of_row[row] != term
        scratch.last_term_of_row[row] = term
        count += 1
    block.count, block.last_row, block.max_frequency = count, row, max_frequency
    dense = row - previous_row <= _BITMAP_BITS * count
    block.row_width = BITMAP if dense else bit_length(all_gaps)
    block.frequency_width = bit_length(max_frequency - 1)
    block.position_width = bit_length(all_positions)
    return used, unseen


@helper
def _note_lengths(block: Record, lengths: Lengths, field: int, row: int, repeats: bool) -> None:
    own = length_of(lengths, lengths.columns[field], row)
    whole = length_of(lengths, lengths.columns[-1], row)
    block.min_length = min(block.min_length, own)
    block.min_document_length = min(block.min_document_length, whole)
    if repeats:
        block.min_repeating_length = min(block.min_repeating_length, own)
        block.min_repeating_document_length = min(block.min_repeating_document_length, whole)


@helper
def _write_block(
    block: Record,
    occurrences: NDArray[np.int64],
    previous_row: int,
    data: NDArray[np.uint8],
    scratch: _Scratch,
) -> int:
    offset = np.int64(block.offset)
    if block.row_width == BITMAP:
        bit = -1
        for gap in scratch.gaps[: block.count]:
            bit += gap + 1
            data[offset + (bit >> 3)] |= 1 << (bit & 7)
        offset += (block.last_row - previous_row + 7) >> 3
    else:
        offset = _pack(scratch.gaps[: block.count], block.row_width, data, offset)
    offset = _pack(scratch.frequencies[: block.count], block.frequency_width, data, offset)
    return int(_pack(occurrences, block.position_width, data, offset))


@helper
def _pack(
    values: NDArray[np.int64], width: int, data: NDArray[np.uint8], offset: np.int64
) -> np.int64:
    """Write the low `width` bits of each value, and return the offset of the next free byte."""
    pending = bits = 0
    for value in values:
        pending |= (value & ((1 << width) - 1)) << bits
        bits += width
        store_word(data, offset, pending)
        offset += bits >> 3
        pending >>= bits & ~7
        bits &= 7
    return offset + (bits > 0)
