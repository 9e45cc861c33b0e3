"""Find the rows that hold every required clause, from presence alone, before any is scored."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, holds, include, no_rows, remove_if, toggle
from dotori.index.postings.cursors import SEEK_POSTINGS, Hits, find, rewind, seek
from dotori.index.postings.layout import BITMAP_ROWS, MAX_ROW, Postings, Record, Records, read_bits
from dotori.native import helper

_MOST_ROWS = (MAX_ROW + 1) // BITMAP_ROWS
_MOST_SHARE = 1 / 4
"""If more of the first clause's rows would stay, their scores are the better way to drop them."""


class Narrowed(NamedTuple):
    """Some rows, as a set and as a list. Between uses, the set is empty."""

    members: Bits
    rows: NDArray[np.uint32]


def nothing_narrowed() -> Narrowed:
    return Narrowed(no_rows(MAX_ROW + 1), np.empty(_MOST_ROWS + 1, np.uint32))


@helper
def is_worth_narrowing(postings: Postings, cursors: Records, clauses: Records) -> bool:
    if len(clauses) < 2 or count_postings(cursors, clauses[0]) > _MOST_ROWS:
        return False
    share = 1.0
    for clause in clauses[1:]:
        if clause["is_required"]:
            share *= count_postings(cursors, clause) / postings.row_count
    return share < _MOST_SHARE


@helper
def count_postings(cursors: Records, clause: Record) -> int:
    count = 0
    for cursor in cursors[clause.first : clause.end]:
        count += cursor["count"]
    return count


@helper
def narrow(
    postings: Postings,
    cursors: Records,
    clauses: Records,
    allowed: Bits,
    share: float,
    hits: Hits,
    kept: Narrowed,
) -> int:
    """Keep the allowed rows that hold the required clauses, and count them."""
    count, clause = 0, clauses[0]
    for cursor in cursors[clause["first"] : clause["end"]]:
        for row in hits.rows[: find(postings, cursor, allowed, share, 0, postings.row_count, hits)]:
            kept.rows[np.uint64(count)] = row
            count += 1 - holds(kept.members, row)
            include(kept.members, row)
        rewind(cursor)
    for clause in clauses[1:]:
        if count and clause["is_required"]:
            for cursor in cursors[clause["first"] : clause["end"]]:
                _strike_held(postings, cursor, hits, kept, count)
            count = _keep_struck(kept, count)
    return count


@helper
def release(kept: Narrowed, count: int) -> None:
    for row in kept.rows[:count]:
        toggle(kept.members, row, 1)


@helper
def _strike_held(
    postings: Postings, cursor: Record, hits: Hits, kept: Narrowed, count: int
) -> None:
    """Take the rows that a list holds out of the set. The list of rows stays as it is."""
    if not cursor.stride:
        bitmap = 8 * cursor.highs
        for row in kept.rows[:count]:
            remove_if(kept.members, row, read_bits(postings.data, bitmap + row, 1))
    elif cursor.count < SEEK_POSTINGS * count:
        held = find(postings, cursor, kept.members, 1.0, 0, postings.row_count, hits)
        for row in hits.rows[:held]:
            remove_if(kept.members, row, 1)
    else:
        previous = 0
        for row in kept.rows[:count]:
            if row < previous:  # The rows of the first clause's next list begin.
                rewind(cursor)
            remove_if(kept.members, row, int(seek(postings, cursor, row) == row))
            previous = row
    rewind(cursor)


@helper
def _keep_struck(kept: Narrowed, count: int) -> int:
    size = 0
    for row in kept.rows[:count]:
        toggle(kept.members, row, 1)
        kept.rows[np.uint64(size)] = row
        size += holds(kept.members, row)
    return size
