"""A list of strings that is read in place, without loading it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.native import helper

SEPARATOR = 0xFF
"""Follows each string. UTF-8 never uses this byte."""


class Strings(NamedTuple):
    text: NDArray[np.uint8]
    starts: NDArray[np.uint32]
    """One more than there are strings."""


def joined(strings: Sequence[str]) -> NDArray[np.uint8]:
    return np.frombuffer(bytes([SEPARATOR]).join([*map(str.encode, strings), b""]), np.uint8)


def pack_strings(strings: Sequence[str]) -> Strings:
    text = joined(strings)
    starts = np.concatenate([[0], np.flatnonzero(text == SEPARATOR) + 1])
    return Strings(text, starts.astype(np.uint32))


def string_at(strings: Strings, index: int) -> str:
    start, end = strings.starts[index : index + 2].tolist()
    return str(strings.text.data[start : end - 1], "utf-8")


def unpack_strings(strings: Strings, first: int = 0, end: int = -1) -> list[str]:
    text = strings.text[strings.starts[first] : strings.starts[end]].tobytes()
    return [encoded.decode() for encoded in text.split(bytes([SEPARATOR]))[:-1]]


@helper
def find(strings: Strings, text: NDArray[np.uint8], start: int) -> int:
    """The index, among sorted strings, of the one that starts at `text[start]`. Or else -1."""
    low, high = 0, len(strings.starts) - 1
    while low < high:
        middle = (low + high) >> 1
        ours, theirs = np.int64(strings.starts[middle]), start
        while strings.text[ours] == text[theirs] != SEPARATOR:
            ours, theirs = ours + 1, theirs + 1
        if strings.text[ours] == text[theirs]:
            return middle
        # Adding one wraps the separator round to 0, so a prefix sorts before a longer string.
        if (strings.text[ours] + 1) & 0xFF < (text[theirs] + 1) & 0xFF:
            low = middle + 1
        else:
            high = middle
    return -1
