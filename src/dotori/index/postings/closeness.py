"""Count how often pairs of clauses occur close together."""

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.cursors import rewind, seek
from dotori.index.postings.layout import Postings, Record, Records, read_bits
from dotori.index.postings.parts import ROWS_PER_PLACE, Parts, span_of
from dotori.index.postings.payload import frequency, positions, prefetch_frequency
from dotori.index.postings.phrases import is_at, position_from
from dotori.model.retrieval import Closeness
from dotori.native import helper, kernel


def count_close(
    parts: Parts, cursors: Records, pairs: NDArray[np.int64], reach: int, handles: NDArray[np.int64]
) -> Closeness:
    """A pair is (first clause, second clause, distance)."""
    shape = len(pairs), len(handles)
    adjacent, near = np.zeros(shape), np.zeros(shape)
    held = np.empty(len(cursors), np.int64)
    _count(parts, cursors, pairs, reach, handles, handles.argsort(), held, adjacent, near)
    return Closeness(adjacent, near)


@kernel
def _count(
    parts: Parts,
    cursors: Records,
    pairs: NDArray[np.int64],
    reach: int,
    handles: NDArray[np.int64],
    order: NDArray[np.int64],
    held: NDArray[np.int64],
    adjacent: NDArray[np.float64],
    near: NDArray[np.float64],
) -> None:
    for cursor in cursors:
        rewind(cursor)
    for column in order:
        place, row = divmod(handles[column], ROWS_PER_PLACE)
        postings, own, count = parts[place].postings, cursors[span_of(cursors, place)], 0
        for number in range(len(own)):
            if seek(postings, own[number], row) == row:
                prefetch_frequency(postings, own[number], own[number]["index"])
                held[count], count = number, count + 1
        for pair in range(len(pairs) if count > 1 else 0):
            first, second, distance = pairs[pair, 0], pairs[pair, 1], pairs[pair, 2]
            if _holds(own, held[:count], second):
                for number in held[:count]:
                    if own[number]["clause"] == first:
                        found = _close(
                            postings, own[number], own, held[:count], second, distance, reach
                        )
                        adjacent[pair, column] += found[0]
                        near[pair, column] += found[1]


@helper
def _holds(cursors: Records, held: NDArray[np.int64], clause: int) -> bool:
    found = False
    for number in held:
        found |= cursors[number]["clause"] == clause
    return found


@helper
def _close(
    postings: Postings,
    first: Record,
    cursors: Records,
    held: NDArray[np.int64],
    second: int,
    distance: int,
    reach: int,
) -> tuple[int, int]:
    """How many of a posting's positions have the second clause at the distance, and near."""
    adjacent = near = 0
    bit, width = positions(postings, first, first.index)
    for occurrence in range(frequency(postings, first, first.index)):
        here = read_bits(postings.data, bit + occurrence * width, width)
        is_adjacent = is_near = False
        for number in held:
            other: Record = cursors[number]
            if other.clause == second and other.field == first.field:
                there = position_from(postings, other, here - reach)
                if abs(there - here) <= reach:
                    if there == here:
                        there = position_from(postings, other, here + 1)
                    is_near |= 0 < abs(there - here) <= reach
                    is_adjacent |= abs(distance) <= reach and is_at(
                        postings, other, here + distance
                    )
        adjacent, near = adjacent + is_adjacent, near + is_near
    return adjacent, near
