"""A snapshot's segments as kernels see them, so that one call serves them all.

A set of a snapshot's rows is the sets of its segments, one after another.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits
from dotori.index.postings.heads import Heads
from dotori.index.postings.layout import Lengths, Postings, Records
from dotori.index.postings.prefixed import Prefixed
from dotori.native import helper
from dotori.native.pinned import Pinned

ROWS_PER_PLACE = 2**32
"""A candidate's handle is its segment's place in the snapshot times this, plus its row there."""


class Part(NamedTuple):
    """One segment, under one scoring."""

    dictionary: Prefixed
    heads: Heads
    postings: Postings
    lengths: Lengths
    keys: NDArray[np.int64]
    live: Bits
    size: int
    """How many rows are live."""
    first_byte: int
    field_numbers: NDArray[np.int64]
    """What the snapshot calls each of its fields."""
    searched: NDArray[np.bool_]
    norms: Records
    counted: NDArray[np.int32]
    """For each term: 1 more than the live rows that hold it in a searched field, or 0 as yet."""
    boosts: NDArray[np.float64]
    """Empty if there are none."""
    max_boost: float


Parts = Pinned[Part]


@helper
def bytes_of(part: Part) -> slice:
    """Where its rows are in a set of the snapshot's."""
    return slice(part.first_byte, part.first_byte + len(part.live))


@helper
def span_of(cursors: Records, place: int) -> slice:
    """Where one segment's cursors are. They go in order of place, and then of clause."""
    return slice(_first_from(cursors, place), _first_from(cursors, place + 1))


@helper
def _first_from(cursors: Records, place: int) -> int:
    low, high = 0, len(cursors)
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if cursors[middle]["place"] < place else (low, middle)
    return low
