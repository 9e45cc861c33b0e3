"""Look strings up in a sorted list, in place, without loading it."""

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.strings import SEPARATOR, Strings, joined
from dotori.index.postings.heads import GROUP, Heads, groups_for, heads_at
from dotori.native import helper, kernel

_NO_HEADS: Heads = np.empty(0, np.int64)


def heads_of(strings: Strings) -> Heads:
    return heads_at(strings.text, strings.starts[:-1:GROUP])


def search(strings: Strings, heads: Heads, sought: NDArray[np.uint8], count: int) -> list[int]:
    """What `_find` gives for each of some joined strings."""
    found = np.empty(count, np.int64)
    _find_each(strings, heads, sought, found)
    places: list[int] = found.tolist()
    return places


def between(strings: Strings, low: str, high: str) -> tuple[int, int]:
    """The range of the sorted strings from `low` to the last that starts with `high`."""
    first, end = search(strings, _NO_HEADS, joined([low, high + "\U0010ffff"]), 2)
    return max(first, ~first), max(end, ~end)


@kernel
def _find_each(
    strings: Strings, heads: Heads, text: NDArray[np.uint8], found: NDArray[np.int64]
) -> None:
    start, size = 0, len(strings.starts) - 1
    for index in range(len(found)):
        low, high = groups_for(heads, text, start) if len(heads) else (0, size)
        found[index] = _find(strings, low * GROUP, min(high * GROUP, size), text, start)
        while text[start] != SEPARATOR:
            start += 1
        start += 1


@helper
def _find(strings: Strings, low: int, high: int, text: NDArray[np.uint8], start: int) -> int:
    """The index, in a range of sorted strings, of the one that starts at `text[start]`.

    If it is not there, the complement (~) of the index that it would have.
    """
    while low < high:
        middle = (low + high) >> 1
        order, _ = compare(strings.text, strings.starts[middle], text, start)
        if order == 0:
            return middle
        if order < 0:
            low = middle + 1
        else:
            high = middle
    return ~low


@helper
def compare(
    ours: NDArray[np.uint8], start: int, theirs: NDArray[np.uint8], their_start: int
) -> tuple[int, int]:
    """Below 0 if ours sorts first, and 0 if they are equal; and how many bytes they share."""
    same = 0
    while ours[np.uint64(start + same)] == theirs[np.uint64(their_start + same)] != SEPARATOR:
        same += 1
    # Adding one wraps the separator round to 0, so a prefix sorts before a longer string.
    return (ours[start + same] + 1 & 0xFF) - (theirs[their_start + same] + 1 & 0xFF), same
