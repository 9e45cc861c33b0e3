"""The first bytes of every sixteenth string of a sorted list, as numbers.

They take little room, so a search that starts with them misses the cache half as often.
"""

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.strings import SEPARATOR, Text
from dotori.native import helper, kernel
from dotori.native.ordered import first_from

GROUP = 16
_HEAD_BYTES = 7

Heads = NDArray[np.int64]


def heads_at(text: Text, starts: NDArray[np.integer]) -> Heads:
    heads = starts.astype(np.int64)
    _read_heads(text, heads)
    return heads


@helper
def groups_for(heads: Heads, text: Text, start: int) -> tuple[int, int]:
    """The range of the groups in which the string at `text[start]` may be, or belong."""
    head = _head(text, start)
    return max(first_from(heads, head) - 1, 0), first_from(heads, head + 1)


@kernel
def _read_heads(text: Text, starts: NDArray[np.int64]) -> None:
    for group, start in enumerate(starts):
        starts[group] = _head(text, start)


@helper
def _head(text: Text, start: int) -> int:
    head = size = 0
    while size < _HEAD_BYTES and text[start + size] != SEPARATOR:
        head, size = head << 8 | text[start + size], size + 1
    return head << 8 * (_HEAD_BYTES - size)
