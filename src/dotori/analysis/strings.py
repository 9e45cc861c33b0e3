"""A list of strings as arrays, which kernels and mapped files can hold."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

SEPARATOR = 0xFF
"""Follows each string. UTF-8 never uses this byte."""
_ESCAPED_SEPARATOR = "\udcff"

Text = NDArray[np.uint8]


class Strings(NamedTuple):
    text: Text
    starts: NDArray[np.uint32]
    """One more than there are strings."""

    @property
    def size(self) -> int:
        return len(self.starts) - 1


def joined(strings: Sequence[str]) -> Text:
    text = _ESCAPED_SEPARATOR.join([*strings, ""])
    return np.frombuffer(text.encode(errors="surrogateescape"), np.uint8)


def parted(text: bytes) -> list[str]:
    """The opposite of `joined`."""
    return text.decode(errors="surrogateescape").split(_ESCAPED_SEPARATOR)[:-1]


def pack_strings(strings: Sequence[str]) -> Strings:
    return strings_in(joined(strings).copy())


def strings_in(text: Text) -> Strings:
    """Of a text in which each is followed by the separator."""
    starts = np.concatenate([[0], np.flatnonzero(text == SEPARATOR) + 1])
    return Strings(text, starts.astype(np.uint32))


def unpack_strings(strings: Strings) -> list[str]:
    return parted(strings.text[strings.starts[0] : strings.starts[-1]].tobytes())


def strings_at(strings: Strings, indexes: NDArray[np.integer]) -> list[str]:
    text = strings.text.data
    spans = zip(strings.starts[indexes].tolist(), strings.starts[indexes + 1].tolist(), strict=True)
    return [str(text[start : end - 1], "utf-8") for start, end in spans]
