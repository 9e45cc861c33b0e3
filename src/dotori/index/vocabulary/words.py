"""One segment's words, sorted, with Hangul spelled out in jamo and also listed by its initials."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.batch import Tally
from dotori.analysis.hangul import initials
from dotori.analysis.numbering import Numbering
from dotori.analysis.sorting import in_order
from dotori.analysis.strings import Strings, pack_strings, unpack_strings
from dotori.index.postings.strings import between


class Words(NamedTuple):
    spellings: Strings
    terms: NDArray[np.uint32]
    counts: NDArray[np.uint32]
    """Occurrences. They include those in deleted documents, so they only rank words."""
    initials: Strings
    initialled: NDArray[np.uint32]
    """The word that each entry of `initials` stands for."""


def pack_words(tally: Tally) -> Words:
    words, places = in_order(tally.words, np.flatnonzero(tally.counts))
    first, end = between(words, "ㄱ", "ㅎ")
    korean = unpack_strings(Strings(words.text, words.starts[first : end + 1]))
    shortened = pack_strings(initials(" ".join(korean)).split())
    shortened, by_initials = in_order(shortened, np.arange(end - first))
    return Words(
        words,
        tally.terms[places].astype(np.uint32),
        tally.counts[places].clip(max=2**32 - 1).astype(np.uint32),
        shortened,
        (by_initials + first).astype(np.uint32),
    )


def summed(tallies: Sequence[Tally]) -> Tally:
    """Of tallies whose terms are numbered alike."""
    if len(tallies) == 1:
        return tallies[0]
    words = Numbering()
    places = np.concatenate([words.number(tally.words) for tally in tallies])
    terms = np.empty(len(words), np.uint32)
    terms[places] = np.concatenate([tally.terms for tally in tallies])
    counts = np.bincount(places, np.concatenate([tally.counts for tally in tallies]), len(words))
    return Tally(words.strings(), terms, counts.astype(np.int64))
