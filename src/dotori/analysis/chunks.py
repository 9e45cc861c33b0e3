"""A compiled hash table that numbers the distinct chunks of a great deal of text.

The table is far larger than the processor's caches. So a short chunk lies in its own slot, and
slots are fetched many chunks before they are read.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.native import helper, kernel
from dotori.native.bits import load_word, prefetch

END_OF_TEXT = -1
"""Stands among the chunk numbers after each text."""

_TEXT_SEPARATOR = 0xFF  # UTF-8 never uses this byte.
_SPACE = 0x20
_PADDING = b" " * 16
_IS_SIGN = np.array([byte < 0x80 and not chr(byte).isalnum() for byte in range(256)])
# Before an ASCII letter or digit, these signs part words just as a space does.
_SEPARATES = _IS_SIGN & ~np.isin(np.arange(256), list(b"-.'&_,+#"))
_SCRAMBLER = 0x2545F4914F6CDD1D

_INLINE_BYTES = 12
_SLOT = np.dtype([("head", "i8"), ("tail", "u4"), ("number", "u4")], align=True)
"""A chunk's bytes, or a longer one's hash; and its number plus one, or 0 if the slot is free."""
_AHEAD = np.dtype([(name, "i8") for name in ("start", "end", "head", "tail", "slot")], align=True)

Text = NDArray[np.uint8]


class _Table(NamedTuple):
    slots: NDArray[np.void]
    pool: Text
    """The chunks in order of number, each followed by a space."""
    starts: NDArray[np.uint32]
    ahead: NDArray[np.void]


class ChunkTable:
    def __init__(self) -> None:
        self._table = _empty_table(chunks=1 << 10, pool_bytes=1 << 14)
        self._count = 0

    def number(self, texts: Sequence[str]) -> tuple[NDArray[np.int32], list[str]]:
        """The number of each chunk of the texts, and the chunks seen for the first time."""
        return self.number_encoded(encoded(texts), len(texts))

    def number_encoded(self, text: Text, texts: int) -> tuple[NDArray[np.int32], list[str]]:
        numbers = np.empty(len(text) // 2 + texts + 1, np.int32)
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
        _, pool, starts, _ = self._table
        return pool[starts[first] : starts[self._count]].tobytes()

    def _grow(self) -> None:
        _, pool, starts, _ = self._table
        if self._count < len(starts) - 1:
            self._table = self._table._replace(pool=np.resize(pool, 4 * len(pool)))
        else:
            chunks = np.frombuffer(self._pooled(0) + _PADDING, np.uint8)
            self._table = _empty_table(4 * self._count, len(pool))
            _number_chunks(chunks, 0, np.empty(self._count, np.int32), 0, self._table, 0)


def encoded(texts: Sequence[str]) -> Text:
    joined = bytes([_TEXT_SEPARATOR]).join([*map(str.encode, texts), _PADDING])
    return np.frombuffer(joined, np.uint8)


def _empty_table(chunks: int, pool_bytes: int) -> _Table:
    pool, starts = np.empty(pool_bytes, np.uint8), np.zeros(chunks + 1, np.uint32)
    return _Table(np.zeros(2 * chunks, _SLOT), pool, starts, np.empty(32, _AHEAD))


@kernel
def _number_chunks(
    text: Text, read: int, numbers: NDArray[np.int32], written: int, table: _Table, count: int
) -> tuple[int, int, int]:
    """Go on until the text ends or the table is full, and return the three counters."""
    chunk: Any
    while read < len(text):
        read, found = _read_ahead(text, read, table)
        for chunk in table.ahead[:found]:
            if chunk.start == chunk.end:
                numbers[written] = END_OF_TEXT
            else:
                slot: Any = table.slots[_find_slot(table, text, chunk)]
                if slot.number == 0:
                    if not _append(table, count, text, chunk.start, chunk.end):
                        return chunk.start, written, count
                    count += 1
                    slot.head, slot.tail, slot.number = chunk.head, chunk.tail, count
                numbers[written] = slot.number - 1
            written += 1
    return read, written, count


@helper
def _read_ahead(text: Text, read: int, table: _Table) -> tuple[int, int]:
    """List the next chunks, and fetch their slots. An empty one stands for the end of a text."""
    found = 0
    while read < len(text) and found < len(table.ahead):
        # Signs around a chunk never change its terms, and would multiply the distinct chunks.
        if _IS_SIGN[text[read]]:
            read += 1
            continue
        chunk: Any = table.ahead[found]
        chunk.start = chunk.end = read
        if text[read] != _TEXT_SEPARATOR:
            chunk.end = _end_of_chunk(text, read)
            _describe(chunk, text, len(table.slots) - 1)
            prefetch(table.slots, chunk.slot)
        read, found = max(chunk.end, read + 1), found + 1
    return read, found


@helper
def next_chunk(text: Text, read: int) -> tuple[int, int]:
    """The bytes of the next thing that `number` gives a number: a chunk, or the end of a text."""
    while _IS_SIGN[text[read]]:
        read += 1
    return read, read + 1 if text[read] == _TEXT_SEPARATOR else _end_of_chunk(text, read)


@helper
def _end_of_chunk(text: Text, start: int) -> int:
    end = start + 1
    while text[end] > _SPACE and text[end] != _TEXT_SEPARATOR:
        if _SEPARATES[text[end]] and text[end + 1] < 0x80 and not _IS_SIGN[text[end + 1]]:
            break
        end += 1
    while _IS_SIGN[text[end - 1]] and text[end - 1] != ord("+") and text[end - 1] != ord("#"):
        end -= 1
    return end


@helper
def _describe(chunk: Any, text: Text, mask: int) -> None:
    size = chunk.end - chunk.start
    chunk.head = _first_bytes(text, chunk.start, size)
    chunk.tail = _first_bytes(text, chunk.start + 8, min(size - 8, 4))
    if size > _INLINE_BYTES:
        for start in range(chunk.start + 8, chunk.end, 8):
            mixed = (chunk.head ^ chunk.head >> 32) * _SCRAMBLER
            chunk.head = mixed ^ _first_bytes(text, start, chunk.end - start)
        chunk.tail = 1  # No chunk has this byte, so a hash is never taken for a short chunk.
    mixed = (chunk.head ^ chunk.head >> 32) * _SCRAMBLER + chunk.tail
    chunk.slot = ((mixed ^ mixed >> 32) * _SCRAMBLER) >> 32 & mask


@helper
def _first_bytes(text: Text, start: int, count: int) -> int:
    """Up to eight of them, as a number."""
    half = 4 * min(max(count, 0), 8)
    return int(load_word(text, start) & ((1 << half << half) - 1))


@helper
def _find_slot(table: _Table, text: Text, chunk: Any) -> int:
    """The slot that holds the chunk, or the free one where it belongs."""
    place = int(chunk.slot)
    while table.slots[place]["number"] != 0:
        slot: Any = table.slots[place]
        if slot.head == chunk.head and slot.tail == chunk.tail:
            if chunk.end - chunk.start <= _INLINE_BYTES:
                break
            offset = np.int64(table.starts[slot.number - 1]) - chunk.start
            index = chunk.start
            while index < chunk.end and table.pool[offset + index] == text[index]:
                index += 1
            if index == chunk.end and table.pool[offset + index] == _SPACE:
                break
        place = (place + 1) & (len(table.slots) - 1)
    return place


@helper
def _append(table: _Table, count: int, text: Text, start: int, end: int) -> bool:
    offset = np.int64(table.starts[count]) - start
    if count == len(table.starts) - 1 or offset + end >= len(table.pool):
        return False
    for index in range(start, end):
        table.pool[offset + index] = text[index]
    table.pool[offset + end] = _SPACE
    table.starts[count + 1] = offset + end + 1
    return True
