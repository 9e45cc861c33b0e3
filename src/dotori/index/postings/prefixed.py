"""A list of strings in which each keeps only what differs from the one before. It is read in place.

An entry is the number of bytes that it shares, the rest of its bytes, and the separator. The first
of each group shares none, so reading can start there.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.strings import SEPARATOR, Strings, Text, joined, parted, strings_in
from dotori.index.postings.heads import GROUP
from dotori.index.postings.strings import compare
from dotori.native import helper, kernel

_MOST_SHARED = 254
BATCH_BYTES = 2**20


class Prefixed(NamedTuple):
    text: Text
    groups: NDArray[np.uint32]
    """Where each group starts, and where the last one ends."""
    longest: int
    """The most bytes that a string has, with its separator."""


def pack_prefixed(plain: Strings) -> Prefixed:
    text = np.empty(len(plain.text) + plain.size, np.uint8)
    groups = np.empty(-(-plain.size // GROUP) + 1, np.uint32)
    _pack(plain, text, groups)
    return Prefixed(text[: groups[-1]], groups, int(np.diff(plain.starts).max(initial=1)))


def unpack_prefixed(strings: Prefixed) -> Strings:
    text = np.empty(_unpack_all(strings, np.empty(0, np.uint8)), np.uint8)
    _unpack_all(strings, text)
    return strings_in(text)


def prefixed_at(strings: Prefixed, indexes: NDArray[np.int64]) -> list[str]:
    found: list[str] = []
    step = BATCH_BYTES // strings.longest + 1
    for first in range(0, len(indexes), step):
        batch = indexes[first : first + step]
        out = np.empty(len(batch) * strings.longest, np.uint8)
        size = _unpack(strings, batch, out)
        found += parted(out[:size].tobytes())
    return found


def prefixed_between(strings: Prefixed, low: str, high: str) -> tuple[int, int]:
    """The range of the sorted strings from `low` to the last that starts with `high`."""
    first, end = (_find_one(strings, joined([text])) for text in (low, high + "\U0010ffff"))
    return max(first, ~first), max(end, ~end)


@helper
def find_prefixed(strings: Prefixed, groups: tuple[int, int], text: Text, start: int) -> int:
    """The index, among a range of sorted groups, of the string that starts at `text[start]`.

    If it is not there, the complement (~) of the index that it would have.
    """
    low, high = groups
    if high == 0:
        return ~0
    while high - low > 1:
        middle = (low + high) >> 1
        if compare(strings.text, strings.groups[middle] + 1, text, start)[0] <= 0:
            low = middle
        else:
            high = middle
    index, at, matched = low * GROUP, int(strings.groups[low]), 0
    while at < strings.groups[low + 1]:
        # One that shares more than matched differs from the text where the one before it did.
        shared = int(strings.text[at])
        if shared <= matched:
            order, same = compare(strings.text, at + 1, text, start + shared)
            if order >= 0:
                return ~index if order else index
            matched = shared + same
        while strings.text[at] != SEPARATOR:
            at += 1
        index, at = index + 1, at + 1
    return ~index


@kernel
def _find_one(strings: Prefixed, text: Text) -> int:
    return find_prefixed(strings, (0, len(strings.groups) - 1), text, 0)


@kernel
def _pack(plain: Strings, text: Text, groups: NDArray[np.uint32]) -> None:
    size = 0
    for index in range(len(plain.starts) - 1):
        start, shared = int(plain.starts[index]), 0
        if index % GROUP:
            shared = compare(plain.text, plain.starts[index - 1], plain.text, start)[1]
        else:
            groups[index // GROUP] = size
        text[size] = shared = min(shared, _MOST_SHARED)
        for byte in plain.text[start + shared : plain.starts[index + 1]]:
            size += 1
            text[size] = byte
        size += 1
    groups[-1] = size


@kernel
def _unpack_all(strings: Prefixed, out: Text) -> int:
    """Returns the size that `out` must have. An empty one is left alone."""
    at = previous = size = 0
    while at < len(strings.text):
        shared, start, byte = int(strings.text[at]), size, 0
        for place in range(shared if len(out) else 0):
            out[start + place] = out[previous + place]
        size += shared
        while byte != SEPARATOR:
            at += 1
            byte = strings.text[at]
            if len(out):
                out[size] = byte
            size += 1
        at, previous = at + 1, start
    return size


@kernel
def _unpack(strings: Prefixed, indexes: NDArray[np.int64], out: Text) -> int:
    size = 0
    for index in indexes:
        size = unpack_one(strings, index, out, size)
    return size


@helper
def unpack_one(strings: Prefixed, index: int, out: Text, start: int) -> int:
    """Write it over the earlier ones of its group, and return where its separator ends."""
    at, end = np.int64(strings.groups[index // GROUP]), start
    for _ in range(index % GROUP + 1):
        end, byte = start + strings.text[at], 0
        while byte != SEPARATOR:
            at += 1
            out[end] = byte = strings.text[at]
            end += 1
        at += 1
    return end
