"""Put packed strings in order, without Python's objects or its lock."""

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.strings import SEPARATOR, Strings
from dotori.native import helper, kernel

Indexes = NDArray[np.int64]

_HEAD_BYTES = 7


def in_order(strings: Strings, indexes: Indexes) -> tuple[Strings, Indexes]:
    """Some of the strings, sorted, and the index that each had. Equal ones keep their order."""
    heads = np.empty(len(indexes), np.int64)
    _read_heads(strings, indexes, heads)
    # Their first bytes settle most of it, and NumPy sorts numbers with vector instructions.
    order = heads.argsort()
    indexes = indexes[order]
    _sort_ties(strings, heads[order], indexes, np.empty_like(indexes))
    sizes = strings.starts[indexes + 1] - strings.starts[indexes]
    starts = np.concatenate([[0], sizes.cumsum()]).astype(np.uint32)
    ordered = Strings(np.empty(starts[-1], np.uint8), starts)
    _copy(strings, indexes, ordered)
    return ordered, indexes


@kernel
def _read_heads(strings: Strings, indexes: Indexes, heads: NDArray[np.int64]) -> None:
    for place, index in enumerate(indexes):
        at, head = np.int64(strings.starts[index]), 0
        for _ in range(_HEAD_BYTES):
            head = head << 8 | _rank(strings.text[at])
            at += strings.text[at] != SEPARATOR
        heads[place] = head


@kernel
def _sort_ties(
    strings: Strings, heads: NDArray[np.int64], indexes: Indexes, spare: Indexes
) -> None:
    """A merge sort of each stretch that has one head."""
    first = 0
    for end in range(1, len(heads) + 1):
        if end == len(heads) or heads[end] != heads[first]:
            size = 1
            while size < end - first:
                for start in range(first, end - size, 2 * size):
                    _merge(strings, indexes[start : min(start + 2 * size, end)], size, spare)
                size *= 2
            first = end


@helper
def _merge(strings: Strings, indexes: Indexes, middle: int, spare: Indexes) -> None:
    for place in range(middle):
        spare[place] = indexes[place]
    left, right = 0, middle
    while left < middle:
        if right < len(indexes) and _is_before(strings, indexes[right], spare[left]):
            indexes[left + right - middle] = indexes[right]
            right += 1
        else:
            indexes[left + right - middle] = spare[left]
            left += 1


@helper
def _is_before(strings: Strings, one: int, other: int) -> bool:
    text = strings.text
    ours, theirs = np.int64(strings.starts[one]), np.int64(strings.starts[other])
    while text[ours] == text[theirs] != SEPARATOR:
        ours, theirs = ours + 1, theirs + 1
    return one < other if text[ours] == text[theirs] else _rank(text[ours]) < _rank(text[theirs])


@helper
def _rank(byte: int) -> int:
    """Adding one wraps the separator round to 0, so a prefix sorts before a longer string."""
    return byte + 1 & 0xFF


@kernel
def _copy(strings: Strings, indexes: Indexes, out: Strings) -> None:
    size = 0
    for index in indexes:
        for byte in strings.text[strings.starts[index] : strings.starts[index + 1]]:
            out.text[size] = byte
            size += 1
