"""Find a query's terms in a segment's sorted dictionary, and open a cursor on each list."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.cursors import CURSOR
from dotori.index.postings.layout import Postings, Record, Records
from dotori.index.postings.strings import SEPARATOR, Strings, find, joined
from dotori.model.conditions import Terms
from dotori.native import kernel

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
    dictionary: Strings,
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
    lists = np.flatnonzero(postings.lists["field"][:-1] == field)
    cursors = np.zeros(len(lists), CURSOR)
    cursors["clause"] = np.searchsorted(postings.terms["first_list"], lists, side="right") - 1
    cursors["field"] = field
    cursors["first_block"] = postings.lists["first_block"][lists]
    cursors["end_block"] = postings.lists["first_block"][lists + 1]
    return cursors


@kernel
def _open(
    dictionary: Strings,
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
            term = find(dictionary, lookup.text, start)
            while lookup.text[start] != SEPARATOR:
                start += 1
            start, place = start + 1, place + 1
            if term < 0:
                continue
            entry: Record = postings.terms[term]
            documents[clause] = entry.documents if documents[clause] == 0 else UNCOUNTED
            for number in range(entry.first_list, postings.terms[term + 1]["first_list"]):
                field = postings.lists[number]["field"]
                if not searched[field]:
                    documents[clause] = UNCOUNTED
                    continue
                if count < len(cursors):
                    cursor: Record = cursors[count]
                    cursor.clause, cursor.field = clause, field
                    cursor.share = lookup.shares[place] if len(lookup.shares) else 1.0
                    cursor.is_rival = len(lookup.rivals) > 0 and lookup.rivals[place]
                    cursor.first_block = postings.lists[number]["first_block"]
                    cursor.end_block = postings.lists[number + 1]["first_block"]
                count += 1
    return count
