"""A compiled hash table that numbers distinct strings, in order of appearance.

The table is far larger than the processor's caches. So a short string lies in its own slot, and
slots are fetched many strings before they are read. No string may hold a control character.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.strings import SEPARATOR, Strings, Text
from dotori.native import helper, kernel
from dotori.native.bits import load_word, prefetch

EMPTY = -1
"""The number of the empty string."""
PADDING = 16
"""Bytes are loaded eight at a time, so a text must go on for this many after its last span."""

_SCRAMBLER = 0x2545F4914F6CDD1D
_INLINE_BYTES = 12
_SLOT = np.dtype([("head", "i8"), ("tail", "u4"), ("number", "u4")], align=True)
"""A string's bytes, or a longer one's hash; and its number plus one, or 0 if the slot is free."""
_KEY = np.dtype([(name, "i8") for name in ("start", "end", "head", "tail", "slot")], align=True)
_AHEAD = 32

Numbers = NDArray[np.int32]


class Spans(NamedTuple):
    text: Text
    starts: NDArray[np.uint32]
    ends: NDArray[np.uint32]


class _Table(NamedTuple):
    slots: NDArray[np.void]
    pool: Text
    """The strings in order of number, each followed by the separator."""
    starts: NDArray[np.uint32]
    ahead: NDArray[np.void]


class Numbering:
    def __init__(self) -> None:
        self._table = _empty_table(strings=1 << 10, pool_bytes=1 << 14)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def strings(self, first: int = 0) -> Strings:
        """Those from a number on."""
        return Strings(self._table.pool, self._table.starts[first : self._count + 1])

    def number(self, strings: Strings) -> Numbers:
        text = np.concatenate([strings.text, np.zeros(PADDING, np.uint8)])
        return self.number_spans(Spans(text, strings.starts[:-1].copy(), strings.starts[1:] - 1))

    def number_spans(self, spans: Spans) -> Numbers:
        numbers, done = np.empty(len(spans.starts), np.int32), 0
        while True:
            done, self._count = _number(spans, done, numbers, self._table, self._count)
            if done == len(numbers):
                return numbers
            self._grow()

    def _grow(self) -> None:
        _, pool, starts, _ = self._table
        if self._count < len(starts) - 1:
            self._table = self._table._replace(pool=np.resize(pool, 2 * len(pool)))
        else:
            self._table, self._count = _empty_table(2 * self._count, len(pool)), 0
            self.number(Strings(pool[: starts[-1]], starts))


def _empty_table(strings: int, pool_bytes: int) -> _Table:
    pool, starts = np.empty(pool_bytes, np.uint8), np.zeros(strings + 1, np.uint32)
    return _Table(np.zeros(2 * strings, _SLOT), pool, starts, np.empty(_AHEAD, _KEY))


@kernel
def _number(
    spans: Spans, done: int, numbers: Numbers, table: _Table, count: int
) -> tuple[int, int]:
    """Go on until the spans end or the table is full, and return both counters."""
    key: Any
    while done < len(numbers):
        keys = table.ahead[: len(numbers) - done]
        for place, key in enumerate(keys):
            key.start, key.end = spans.starts[done + place], spans.ends[done + place]
            _describe(key, spans.text, len(table.slots) - 1)
            prefetch(table.slots, key.slot)
        for key in keys:
            slot: Any = table.slots[_find_slot(table, spans.text, key)]
            if slot.number == 0 and key.start < key.end:
                if not _append(table, count, spans.text, key.start, key.end):
                    return done, count
                count += 1
                slot.head, slot.tail, slot.number = key.head, key.tail, count
            numbers[done] = np.int64(slot.number) - 1
            done += 1
    return done, count


@helper
def _describe(key: Any, text: Text, mask: int) -> None:
    size = key.end - key.start
    key.head = _first_bytes(text, key.start, size)
    key.tail = _first_bytes(text, key.start + 8, min(size - 8, 4))
    if size > _INLINE_BYTES:
        for start in range(key.start + 8, key.end, 8):
            mixed = (key.head ^ key.head >> 32) * _SCRAMBLER
            key.head = mixed ^ _first_bytes(text, start, key.end - start)
        key.tail = 1  # No string has this byte, so a hash is never taken for a short string.
    mixed = (key.head ^ key.head >> 32) * _SCRAMBLER + key.tail
    key.slot = ((mixed ^ mixed >> 32) * _SCRAMBLER) >> 32 & mask


@helper
def _first_bytes(text: Text, start: int, count: int) -> int:
    """Up to eight of them, as a number."""
    half = 4 * min(max(count, 0), 8)
    return int(load_word(text, start) & ((1 << half << half) - 1))


@helper
def _find_slot(table: _Table, text: Text, key: Any) -> int:
    """The slot that holds the string, or the free one where it belongs."""
    place = int(key.slot)
    while table.slots[place]["number"] != 0:
        slot: Any = table.slots[place]
        if slot.head == key.head and slot.tail == key.tail:
            if key.end - key.start <= _INLINE_BYTES:
                break
            offset = np.int64(table.starts[slot.number - 1]) - key.start
            index = key.start
            while index < key.end and table.pool[offset + index] == text[index]:
                index += 1
            if index == key.end and table.pool[offset + index] == SEPARATOR:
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
    table.pool[offset + end] = SEPARATOR
    table.starts[count + 1] = offset + end + 1
    return True
