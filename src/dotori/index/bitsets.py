"""Sets of a segment's rows, with one bit for each row. They are whole words long."""

import numpy as np
from numpy.typing import NDArray

from dotori.native import helper, kernel
from dotori.native.bits import count_ones, load_word, trailing_zeros

Bits = NDArray[np.uint8]
RowList = NDArray[np.int64]


def no_rows(row_count: int) -> Bits:
    return np.zeros(8 * (row_count // 64 + 1), np.uint8)


def from_mask(mask: NDArray[np.bool_]) -> Bits:
    bits, packed = no_rows(len(mask)), np.packbits(mask, bitorder="little")
    bits[: len(packed)] = packed
    return bits


def from_rows(rows: RowList, row_count: int) -> Bits:
    bits = no_rows(row_count)
    _include_each(bits, rows)
    return bits


def as_mask(bits: Bits, row_count: int) -> NDArray[np.bool_]:
    return np.unpackbits(bits, count=row_count, bitorder="little").view(np.bool_)


def as_rows(bits: Bits) -> RowList:
    rows = np.empty(size_of(bits), np.int64)
    _list_rows(bits, rows)
    return rows


def are_in(bits: Bits, rows: RowList) -> NDArray[np.bool_]:
    return np.asarray(bits[rows >> 3] >> (rows & 7) & 1, np.bool_)


@kernel
def size_of(bits: Bits) -> int:
    size = 0
    for byte in range(0, len(bits), 8):
        size += count_ones(load_word(bits, byte))
    return size


@helper
def holds(bits: Bits, row: int) -> int:
    """1 or 0, so that it can be counted without a branch."""
    return int(bits[np.uint64(row >> 3)] >> (row & 7) & 1)


@helper
def include(bits: Bits, row: int) -> None:
    bits[np.uint64(row >> 3)] |= 1 << (row & 7)


@helper
def remove_if(bits: Bits, row: int, whether: int) -> None:
    bits[np.uint64(row >> 3)] &= ~(whether << (row & 7))


@helper
def toggle(bits: Bits, row: int, whether: int) -> None:
    bits[np.uint64(row >> 3)] ^= whether << (row & 7)


@helper
def next_row(bits: Bits, start: int, end: int) -> int:
    """The first of the set's rows from `start`, or `end` if it has none below that."""
    if start >= end:
        return end
    first = start & ~63
    word = load_word(bits, first >> 3) & -1 << (start & 63)
    while word == 0:
        first += 64
        if first >= end:
            return end
        word = load_word(bits, first >> 3)
    return int(min(first + trailing_zeros(word), end))


@kernel
def _include_each(bits: Bits, rows: RowList) -> None:
    for row in rows:
        include(bits, row)


@kernel
def _list_rows(bits: Bits, rows: RowList) -> None:
    count = 0
    for byte in range(0, len(bits), 8):
        word = load_word(bits, byte)
        while word:
            rows[np.uint64(count)] = 8 * byte + trailing_zeros(word)
            count += 1
            word &= word - 1
