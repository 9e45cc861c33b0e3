"""Find a query's terms in each segment's sorted dictionary, and open a cursor on each list."""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.strings import SEPARATOR, joined
from dotori.index.postings.cursors import CURSOR
from dotori.index.postings.heads import groups_for
from dotori.index.postings.layout import Postings, Record, Records, bytes_for, row_coding
from dotori.index.postings.parts import Part, Parts
from dotori.index.postings.prefixed import find_prefixed
from dotori.index.postings.reader import count_live
from dotori.index.postings.scratch import Scratch, memory
from dotori.model.conditions import Terms
from dotori.native import helper, kernel
from dotori.native.pinned import Pinned

NO_COUNTS = np.empty(0, np.int64)

_SEARCHED_FIELDS, _UNKNOWN_FIELD = -1, -2
_SOUGHT = np.dtype(
    [("clause", "i8"), ("field", "i8"), ("share", "f8"), ("is_rival", "?"), ("ends_count", "?")],
    align=True,
)
"""A term of a clause. With `ends_count`, the clause's idf goes by the terms up to this one."""
_ONE_TERM_EACH = np.array([(n, _SEARCHED_FIELDS, 1, False, True) for n in range(64)], _SOUGHT)
_USUAL_FIELDS, _MOST_CURSORS_AT_FIRST = 4, 1_024


def open_cursors(
    parts: Parts,
    field_numbers: Mapping[str, int],
    clauses: Collection[Terms],
    matching: NDArray[np.int64],
) -> Records:
    """Cursors on the clauses' lists. `matching`, unless empty, gains each clause's live rows."""
    terms = [
        t[0] for t, field, shares, _ in clauses if len(t) == 1 and field is None and not shares
    ]
    if len(terms) == len(clauses) <= len(_ONE_TERM_EACH):
        sought = _ONE_TERM_EACH[: len(terms)]
    else:
        terms = [term for clause in clauses for term in clause.terms]
        sought = _described(clauses, field_numbers)
    text = joined(terms)
    size = min(len(terms) * len(parts.memory) * _USUAL_FIELDS, _MOST_CURSORS_AT_FIRST)
    while True:
        cursors = np.empty(size, CURSOR)
        if (size := _open(parts, memory.scratch, text, sought, cursors, matching)) <= len(cursors):
            return cursors[:size]
        matching[:] = 0


def cursors_on_field(postings: Postings, field: int) -> Records:
    """A cursor on every list of a field. Each has its term's number as its clause."""
    cursors = np.zeros(_open_field(postings, field, np.empty(0, CURSOR)), CURSOR)
    _open_field(postings, field, cursors)
    return cursors


def _described(clauses: Collection[Terms], field_numbers: Mapping[str, int]) -> Records:
    sought = []
    for clause, (terms, name, shares, rivals) in enumerate(clauses):
        field = _SEARCHED_FIELDS if name is None else field_numbers.get(name, _UNKNOWN_FIELD)
        last_counted = 0 if shares else len(terms) - 1
        for place, share in enumerate(shares or [1.0] * len(terms)):
            sought.append((clause, field, share, rivals, place == last_counted))
    return np.array(sought, _SOUGHT)


@kernel
def _open(
    parts: Parts,
    scratch: Pinned[Scratch],
    text: NDArray[np.uint8],
    terms: Records,
    cursors: Records,
    matching: NDArray[np.int64],
) -> int:
    """Counts on past the end of `cursors`, so that the caller learns how much room it needs."""
    count = 0
    sought: Record
    for place, part in enumerate(parts):
        start, first, clause = 0, count, -1
        for sought in terms:
            is_first = sought.clause != clause
            first, clause = count if is_first else first, sought.clause
            term = find_prefixed(part.dictionary, groups_for(part.heads, text, start), text, start)
            while text[start] != SEPARATOR:
                start += 1
            start += 1
            count, has_all = _open_term(part, place, term, sought, cursors, count)
            if sought.ends_count and len(matching) and first < count <= len(cursors):
                alone = term if is_first and sought.field == _SEARCHED_FIELDS else -1
                if alone >= 0 and has_all and part.size == part.postings.row_count:
                    matching[clause] += part.postings.terms[term]["documents"]
                else:
                    matching[clause] += count_live(part, cursors[first:count], alone, scratch[0])
    return count


@helper
def _open_term(
    part: Part, place: int, term: int, sought: Record, cursors: Records, count: int
) -> tuple[int, bool]:
    """How many cursors there are then, and whether every list of the term has one."""
    if term < 0:
        return count, False
    postings, has_all = part.postings, True
    offset = int(postings.terms[term]["offset"])
    while offset < postings.terms[term + 1]["offset"]:
        field, end = _field_and_end(postings.data, offset)
        is_wanted = part.field_numbers[field] == sought.field or (
            sought.field == _SEARCHED_FIELDS and part.searched[field]
        )
        if is_wanted and count < len(cursors):
            cursor: Record = cursors[count]
            _point(postings, cursor, sought.clause, offset)
            cursor.place, cursor.share, cursor.is_rival = place, sought.share, sought.is_rival
        offset, count, has_all = end, count + is_wanted, has_all and is_wanted
    return count, has_all


@kernel
def _open_field(postings: Postings, sought: int, cursors: Records) -> int:
    count = offset = 0
    for term in range(len(postings.terms) - 1):
        while offset < postings.terms[term + 1]["offset"]:
            field, end = _field_and_end(postings.data, offset)
            if field == sought and count < len(cursors):
                _point(postings, cursors[count], term, offset)
            offset, count = end, count + (field == sought)
    return count


@helper
def _field_and_end(data: NDArray[np.uint8], offset: int) -> tuple[int, int]:
    field, offset = _varint(data, offset)
    size, offset = _varint(data, _varint(data, offset)[1])
    return field, _varint(data, offset)[1] + size


@helper
def _point(postings: Postings, cursor: Record, clause: int, offset: int) -> None:
    cursor.clause = clause
    cursor.field, offset = _varint(postings.data, offset)
    cursor.count, offset = _varint(postings.data, offset)
    cursor.shape, cursor.highs = _varint(postings.data, _varint(postings.data, offset)[1])
    cursor.low_width, cursor.stride, end_mark = row_coding(cursor.count, postings.row_count)
    cursor.lows = cursor.highs + bytes_for(end_mark + 1)
    cursor.payload = cursor.lows + bytes_for(cursor.count * cursor.low_width)


@helper
def _varint(data: NDArray[np.uint8], offset: int) -> tuple[int, int]:
    """Its value, and the offset after it."""
    value = shift = 0
    while data[offset] & 0x80:
        value |= (data[offset] & 0x7F) << shift
        offset, shift = offset + 1, shift + 7
    return value | int(data[offset]) << shift, offset + 1
