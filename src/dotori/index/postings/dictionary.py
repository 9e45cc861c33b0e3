"""Find a query's terms in a segment's sorted dictionary, and open a cursor on each list."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.strings import SEPARATOR, joined
from dotori.index.postings.cursors import CURSOR
from dotori.index.postings.layout import Postings, Record, Records, bytes_for, row_coding
from dotori.index.postings.prefixed import Prefixed, find_prefixed
from dotori.model.conditions import Terms
from dotori.native import helper, kernel

UNCOUNTED = -1


class Lookup(NamedTuple):
    """The terms of some clauses, encoded once for all segments."""

    text: NDArray[np.uint8]
    sizes: NDArray[np.int64]
    """How many terms each clause has."""
    shares: NDArray[np.float64]
    """For each term, or empty if they are all 1."""
    rivals: NDArray[np.bool_]


_NO_SHARES = np.empty(0), np.empty(0, np.bool_)


def lookup_for(clauses: Sequence[Terms]) -> Lookup:
    terms = [term for clause in clauses for term in clause.terms]
    sizes = np.array([len(clause.terms) for clause in clauses], np.int64)
    if not any([clause.shares for clause in clauses]):  # noqa: C419 (a list is faster)
        return Lookup(joined(terms), sizes, *_NO_SHARES)
    shares = [share for c in clauses for share in c.shares or [1.0] * len(c.terms)]
    rivals = np.repeat([clause.rivals for clause in clauses], sizes)
    return Lookup(joined(terms), sizes, np.array(shares), rivals)


def open_cursors(
    dictionary: Prefixed,
    postings: Postings,
    lookup: Lookup,
    searched: NDArray[np.bool_],
    documents: NDArray[np.int64],
) -> Records:
    """Cursors on the lists of the searched fields, clause after clause.

    `documents` gets each clause's number of rows, or UNCOUNTED if the dictionary does not know it.
    """
    size = 4 * len(lookup.sizes)
    while True:
        cursors = np.empty(size, CURSOR)
        needed = _open(dictionary, postings, lookup, searched, cursors, documents)
        if needed <= size:
            return cursors[:needed]
        size = needed


def cursors_on_field(postings: Postings, field: int) -> Records:
    """A cursor on every list of a field. Each has its term's number as its clause."""
    cursors = np.zeros(_open_field(postings, field, np.empty(0, CURSOR)), CURSOR)
    _open_field(postings, field, cursors)
    return cursors


@kernel
def _open(
    dictionary: Prefixed,
    postings: Postings,
    lookup: Lookup,
    searched: NDArray[np.bool_],
    cursors: Records,
    documents: NDArray[np.int64],
) -> int:
    """Counts on past the end of `cursors`, so that the caller learns how much room it needs."""
    count = start = 0
    place = -1
    for clause, size in enumerate(lookup.sizes):
        documents[clause] = 0
        for _ in range(size):
            term = find_prefixed(dictionary, lookup.text, start)
            while lookup.text[start] != SEPARATOR:
                start += 1
            start, place = start + 1, place + 1
            if term < 0:
                continue
            entry: Record = postings.terms[term]
            documents[clause] = entry.documents if documents[clause] == 0 else UNCOUNTED
            offset = int(entry.offset)
            while offset < postings.terms[term + 1]["offset"]:
                field, end = _field_and_end(postings.data, offset)
                if not searched[field]:
                    documents[clause] = UNCOUNTED
                elif count < len(cursors):
                    cursor: Record = cursors[count]
                    _point(postings, cursor, clause, offset)
                    cursor.share = lookup.shares[place] if len(lookup.shares) else 1.0
                    cursor.is_rival = len(lookup.rivals) > 0 and lookup.rivals[place]
                offset, count = end, count + searched[field]
    return count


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
