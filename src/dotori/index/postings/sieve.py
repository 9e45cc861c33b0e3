"""Find the rows that hold enough of a query to be worth scoring, from presence alone.

Each list adds its bound to a byte for each of its rows. That reads no frequency and no length, and
a bitmap goes 64 rows at a time, so it costs a small part of what scoring does.
"""

import numpy as np

from dotori.index.bitsets import Bits
from dotori.index.postings.cursors import Hits, find, seek
from dotori.index.postings.layout import Postings, Record, Records
from dotori.index.postings.window import WINDOW, Window, slot_of
from dotori.native import helper
from dotori.native.bits import count_ones, load_word, store_word
from dotori.native.lanes import add_where, take_at_least

_FULL = 255
# About how long each takes, against the scoring of one posting.
_POSTING_COST = 1 / 4
_ROW_COST = 1 / 600


@helper
def sieve_cost(postings: Postings, cursors: Records) -> float:
    """For the whole segment, in postings scored."""
    cost = postings.row_count * _ROW_COST
    cursor: Record
    for cursor in cursors:
        cost += cursor.count * _POSTING_COST if cursor.stride else postings.row_count * _ROW_COST
    return cost


@helper
def sieve(
    postings: Postings,
    cursors: Records,
    allowed: Bits,
    floor: float,
    start: int,
    end: int,
    window: Window,
    hits: Hits,
) -> int:
    """Put the allowed rows whose bounds reach the floor in `window.sieved`, and count them.

    `start` is a multiple of 64. No cursor is left beyond its first posting from there.
    """
    cursor: Record
    for cursor in cursors:
        gain = int(min(np.ceil(_FULL * cursor.most / floor), _FULL))
        if cursor.stride:
            place = seek(postings, cursor, start), cursor.index
            for row in hits.rows[: find(postings, cursor, allowed, 1.0, start, end, hits)]:
                window.bounds[slot_of(row)] = min(window.bounds[slot_of(row)] + gain, _FULL)
            cursor.row, cursor.index = place
        else:
            for first in range(start, end, 64):
                word = load_word(postings.data, cursor.highs + (first >> 3))
                add_where(window.bounds, first % WINDOW, word, gain)
    count = 0
    for first in range(start, end, 64):
        word = take_at_least(window.bounds, first % WINDOW, _FULL) & load_word(allowed, first >> 3)
        store_word(window.sieved, first >> 3, word)
        count += count_ones(word)
    return count
