"""Find the words within a few edits of a typed one, without reading the others.

Sorted strings are a trie in all but layout. The walk keeps one row of the edit-distance table for
each letter of its path, and gallops past every word under a path that is already too far off.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.strings import SEPARATOR, Strings
from dotori.native import helper, kernel

_END = -1
_PAST_EVERY_LETTER = 0x110000


class _Walk(NamedTuple):
    typed: NDArray[np.uint32]
    edits: int
    path: NDArray[np.int64]
    distances: NDArray[np.int64]
    """Between the first i letters of the path and the first j typed."""


def within_edits(words: Strings, typed: str, edits: int) -> NDArray[np.int64]:
    """The words' indexes. Swapping two neighbouring letters is one edit."""
    deepest = len(typed) + edits + 1
    distances = np.empty((deepest + 1, len(typed) + 1), np.int64)
    distances[0] = np.arange(len(typed) + 1)
    letters = np.frombuffer(typed.encode("utf-32-le"), np.uint32)
    walk = _Walk(letters, edits, np.empty(deepest, np.int64), distances)
    found = np.empty(256, np.int64)
    while (count := _walk(words, walk, found)) > len(found):
        found = np.empty(count, np.int64)
    return found[:count]


@kernel
def _walk(words: Strings, walk: _Walk, found: NDArray[np.int64]) -> int:
    """Counts on past the end of `found`, so that the caller learns how much room it needs."""
    count = index = known = 0
    while index < len(words.starts) - 1:
        start = np.int64(words.starts[index])
        depth = offset = 0
        letter, size = _letter_at(words.text, start)
        while letter != _END:
            if depth == known or walk.path[depth] != letter:
                known = depth
                if _step(walk, depth, letter) > walk.edits:
                    break
                known += 1
            depth, offset = depth + 1, offset + size
            letter, size = _letter_at(words.text, start + offset)
        if letter != _END:
            index = _gallop(words, index, offset, _next_hope(walk, depth, letter))
            continue
        if walk.distances[depth, -1] <= walk.edits:
            if count < len(found):
                found[count] = index
            count += 1
        index += 1
    return count


@helper
def _step(walk: _Walk, depth: int, letter: int) -> int:
    """Extend the path by a letter, and return the least distance that it can still reach."""
    walk.path[depth] = letter
    distances, typed = walk.distances, walk.typed
    least = distances[depth + 1, 0] = depth + 1
    for j in range(len(typed)):
        distance = min(distances[depth, j + 1], distances[depth + 1, j]) + 1
        distance = min(distance, distances[depth, j] + (typed[j] != letter))
        if depth and j and typed[j - 1] == letter and typed[j] == walk.path[depth - 1]:
            distance = min(distance, distances[depth - 1, j - 1] + 1)
        distances[depth + 1, j + 1] = distance
        least = min(least, distance)
    return least


@helper
def _next_hope(walk: _Walk, depth: int, failed: int) -> int:
    """Where one letter fails, only a letter that was typed near that place can do better."""
    hope = _PAST_EVERY_LETTER
    for j in range(max(depth - walk.edits - 1, 0), min(depth + walk.edits + 1, len(walk.typed))):
        if failed < walk.typed[j] < hope:
            hope = np.int64(walk.typed[j])  # type: ignore[assignment]
    return hope


@helper
def _gallop(words: Strings, index: int, shared: int, letter: int) -> int:
    """The next word that leaves this one's first `shared` bytes, or goes on from `letter` up."""
    low, high, stride = index + 1, len(words.starts) - 1, 1
    while low < high:
        probe = min(low + stride - 1, (low + high) >> 1)
        ours, theirs, same = np.int64(words.starts[index]), np.int64(words.starts[probe]), 0
        while same < shared and words.text[ours + same] == words.text[theirs + same]:
            same += 1
        if same == shared and _letter_at(words.text, theirs + shared)[0] < letter:
            low, stride = probe + 1, 4 * stride
        else:
            high = probe
    return low


@helper
def _letter_at(text: NDArray[np.uint8], start: np.int64) -> tuple[int, int]:
    """A code point of UTF-8 text, and its size in bytes."""
    first = int(np.int64(text[start]))
    if first < 0x80:
        return first, 1
    if first == SEPARATOR:
        return _END, 0
    size = 2 + (first >= 0xE0) + (first >= 0xF0)
    letter = first & (0x7F >> size)
    for offset in range(1, size):
        letter = letter << 6 | text[start + offset] & 0x3F
    return letter, size
