"""One segment's words, sorted, with Hangul spelled out in jamo and also listed by its initials."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.batch import Tally
from dotori.analysis.hangul import initials
from dotori.index.postings.strings import Strings, pack_strings, unpack_strings


class Words(NamedTuple):
    spellings: Strings
    terms: NDArray[np.uint32]
    counts: NDArray[np.uint32]
    """Occurrences. They include those in deleted documents, so they only rank words."""
    initials: Strings
    initialled: NDArray[np.uint32]
    """The word that each entry of `initials` stands for."""


def pack_words(tally: Tally) -> Words:
    # Terms are numbered in sorted order, so this leaves the sort of the words little to do.
    order = sorted(np.argsort(tally.terms).tolist(), key=tally.words.__getitem__)
    words = list(map(tally.words.__getitem__, order))
    places = np.array(order, np.intp)
    first, end = bisect_left(words, "ㄱ"), bisect_left(words, "ㅏ")
    shortened = initials(" ".join(words[first:end])).split()
    by_initials = sorted(range(len(shortened)), key=shortened.__getitem__)
    return Words(
        pack_strings(words),
        tally.terms[places].astype(np.uint32),
        tally.counts[places].clip(max=2**32 - 1).astype(np.uint32),
        pack_strings([shortened[index] for index in by_initials]),
        np.array(by_initials, np.uint32) + first,
    )


def unpack_words(words: Words) -> Tally:
    return Tally(unpack_strings(words.spellings), words.terms, words.counts.astype(np.int64))


def summed(tallies: Sequence[Tally]) -> Tally:
    """Of tallies whose terms are numbered alike."""
    if len(tallies) == 1:
        return tallies[0]
    numbers: dict[str, int] = {}
    places = np.array(
        [numbers.setdefault(word, len(numbers)) for tally in tallies for word in tally.words],
        np.intp,
    )
    terms = np.empty(len(numbers), np.uint32)
    terms[places] = np.concatenate([tally.terms for tally in tallies])
    counts = np.bincount(places, np.concatenate([tally.counts for tally in tallies]), len(numbers))
    return Tally(list(numbers), terms, counts.astype(np.int64))
