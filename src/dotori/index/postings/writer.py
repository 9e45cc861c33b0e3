"""Turn a stream of occurrences into postings. New segments and merges both come through here."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.encoding import Scratch, encode_lists
from dotori.index.postings.layout import BLOCK, BLOCK_POSTINGS, TERM, Lengths, Postings
from dotori.native import kernel
from dotori.native.bits import prefetch

# No list needs more than this for each of its occurrences, header included.
_MAX_BYTES_PER_OCCURRENCE = 14
_BLOCK_OCCURRENCES = 2**23
_AHEAD = 16


class Run(NamedTuple):
    """Occurrences with their term numbers. Across all runs, each term's must ascend."""

    terms: NDArray[np.uint32]
    occurrences: NDArray[np.int64]


class RunSpace:
    """Cuts runs from large blocks, which go back to the system when freed. Small ones would not."""

    def __init__(self) -> None:
        self.used = 0
        self._free = Run(np.empty(0, np.uint32), np.empty(0, np.int64))

    def take(self, size: int) -> Run:
        if size > len(self._free.terms):
            room = max(size, min(4 * self.used, _BLOCK_OCCURRENCES))
            self._free = Run(np.empty(room, np.uint32), np.empty(room, np.int64))
        terms, occurrences = self._free
        self._free, self.used = Run(terms[size:], occurrences[size:]), self.used + size
        return Run(terms[:size], occurrences[:size])


def count_occurrences(runs: Sequence[Run], term_count: int) -> NDArray[np.int64]:
    counts = np.zeros(term_count, np.int64)
    for run in runs:
        _count(run.terms, counts)
    return counts


def write_postings(
    runs: list[Run],
    counts: NDArray[np.int64],
    order: NDArray[np.int64],
    lengths: Lengths,
    row_count: int,
) -> Postings:
    """Postings for the term numbers in `order`, in that order. It empties `runs` as it goes."""
    starts = np.concatenate([[0], np.cumsum(counts[order])])
    next_place = np.zeros(len(counts), np.int64)
    next_place[order] = starts[:-1]
    occurrences = np.empty(starts[-1], np.int64)
    runs.reverse()
    while runs:
        _scatter(runs.pop(), next_place, occurrences)

    postings = Postings(
        terms=np.zeros(len(order) + 1, TERM),
        blocks=np.zeros(3 * len(occurrences) // BLOCK_POSTINGS + 2, BLOCK),
        data=np.zeros(_MAX_BYTES_PER_OCCURRENCE * len(occurrences) + 16, np.uint8),
        row_count=row_count,
    )
    rows, firsts = np.empty((2, row_count + 1), np.int64)
    scratch = Scratch(
        rows, firsts, np.empty(BLOCK_POSTINGS, np.int64), np.full(row_count, -1, np.int32)
    )
    block_count, size = encode_lists(occurrences, starts, lengths, postings, scratch)
    # Readers load eight bytes at a time, so the data ends with as many to spare.
    return postings._replace(blocks=postings.blocks[:block_count], data=postings.data[: size + 8])


@kernel
def _count(terms: NDArray[np.uint32], counts: NDArray[np.int64]) -> None:
    for term in terms:
        counts[term] += 1


@kernel
def _scatter(run: Run, next_place: NDArray[np.int64], out: NDArray[np.int64]) -> None:
    for index, term in enumerate(run.terms):
        if index + _AHEAD < len(run.terms):
            prefetch(out, next_place[run.terms[index + _AHEAD]])
        out[next_place[term]] = run.occurrences[index]
        next_place[term] += 1
