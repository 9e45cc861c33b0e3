"""A compiled hash table that numbers the distinct chunks of a great deal of text."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.native import helper, kernel

END_OF_TEXT = -1
"""Stands among the chunk numbers after each text."""

_TEXT_SEPARATOR = 0xFF  # UTF-8 never uses this byte.
_SPACE = 0x20
_IS_SIGN = np.array([byte < 0x80 and not chr(byte).isalnum() for byte in range(256)])
# Before an ASCII letter or digit, these signs part words just as a space does.
_SEPARATES = _IS_SIGN & ~np.isin(np.arange(256), list(b"-.'&_,+#"))
_FNV_PRIME = np.uint64(0x100000001B3)
_GOLDEN_RATIO = np.uint64(0x9E3779B97F4A7C15)


class _Table(NamedTuple):
    slots: NDArray[np.uint32]
    """Open addressing. A slot holds a chunk's number plus one, or 0."""
    pool: NDArray[np.uint8]
    """The chunks in order of number, each followed by a space."""
    starts: NDArray[np.uint32]


class ChunkTable:
    def __init__(self) -> None:
        self._table = _empty_table(chunks=1 << 10, pool_bytes=1 << 14)
        self._count = 0

    def number(self, texts: Sequence[str]) -> tuple[NDArray[np.int32], list[str]]:
        """The number of each chunk of the texts, and the chunks seen for the first time."""
        joined = bytes([_TEXT_SEPARATOR]).join([*map(str.encode, texts), b""])
        text = np.frombuffer(joined, np.uint8)
        numbers = np.empty(len(text) // 2 + len(texts) + 1, np.int32)
        known = self._count
        read = written = 0
        while True:
            read, written, self._count = _number_chunks(
                text, read, numbers, written, self._table, self._count
            )
            if read == len(text):
                return numbers[:written], self._pooled(known).decode().split(" ")[:-1]
            self._grow()

    def _pooled(self, first: int) -> bytes:
        _, pool, starts = self._table
        return pool[starts[first] : starts[self._count]].tobytes()

    def _grow(self) -> None:
        chunks = np.frombuffer(self._pooled(0), np.uint8)
        _, pool, starts = self._table
        if self._count < len(starts) - 1:
            self._table = self._table._replace(pool=np.resize(pool, 4 * len(pool)))
        else:
            self._table = _empty_table(4 * self._count, len(pool))
            _number_chunks(chunks, 0, np.empty(self._count, np.int32), 0, self._table, 0)


def _empty_table(chunks: int, pool_bytes: int) -> _Table:
    slots = np.zeros(4 * chunks, np.uint32)
    return _Table(slots, np.empty(pool_bytes, np.uint8), np.zeros(chunks + 1, np.uint32))


@kernel
def _number_chunks(
    text: NDArray[np.uint8],
    read: int,
    numbers: NDArray[np.int32],
    written: int,
    table: _Table,
    count: int,
) -> tuple[int, int, int]:
    """Go on until the text ends or the table is full, and return the three counters."""
    while read < len(text):
        # Signs around a chunk never change its terms, and would multiply the distinct chunks.
        if _IS_SIGN[text[read]]:
            read += 1
            continue
        if text[read] == _TEXT_SEPARATOR:
            numbers[written] = END_OF_TEXT
            read, written = read + 1, written + 1
            continue
        end = read + 1
        while text[end] > _SPACE and text[end] != _TEXT_SEPARATOR:
            if _SEPARATES[text[end]] and text[end + 1] < 0x80 and not _IS_SIGN[text[end + 1]]:
                break
            end += 1
        while _IS_SIGN[text[end - 1]] and text[end - 1] != ord("+") and text[end - 1] != ord("#"):
            end -= 1
        slot = _find_slot(table, text, read, end)
        if table.slots[slot] == 0:
            if not _append(table, count, text, read, end):
                break
            count += 1
            table.slots[slot] = count
        numbers[written] = table.slots[slot] - 1
        read, written = end, written + 1
    return read, written, count


@helper
def _find_slot(table: _Table, text: NDArray[np.uint8], start: int, end: int) -> int:
    """The slot that holds the chunk, or the free one where it belongs."""
    digest = np.uint64(0)
    for index in range(start, end):
        digest = (digest ^ text[index]) * _FNV_PRIME
    mask = len(table.slots) - 1
    slot = int(np.int64((digest * _GOLDEN_RATIO) >> np.uint64(32))) & mask
    while table.slots[slot] != 0:
        offset = np.int64(table.starts[table.slots[slot] - 1]) - start
        index = start
        while index < end and table.pool[offset + index] == text[index]:
            index += 1
        if index == end and table.pool[offset + end] == _SPACE:
            break
        slot = (slot + 1) & mask
    return slot


@helper
def _append(table: _Table, count: int, text: NDArray[np.uint8], start: int, end: int) -> bool:
    offset = np.int64(table.starts[count]) - start
    if count == len(table.starts) - 1 or offset + end >= len(table.pool):
        return False
    for index in range(start, end):
        table.pool[offset + index] = text[index]
    table.pool[offset + end] = _SPACE
    table.starts[count + 1] = offset + end + 1
    return True
