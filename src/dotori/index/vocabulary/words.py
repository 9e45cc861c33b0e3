"""One segment's words, sorted, with Hangul spelled out in jamo and also listed by its initials."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.batch import Tally
from dotori.analysis.numbering import Numbering
from dotori.analysis.sorting import in_order
from dotori.analysis.strings import Strings, Text, strings_in
from dotori.index.postings.heads import Heads
from dotori.index.postings.strings import between, heads_of
from dotori.native import helper, kernel

_FIRST_CONSONANT, _FIRST_VOWEL, _LAST_VOWEL = map(ord, "ㄱㅏㅣ")
_JAMO_BYTES = 3


class Words(NamedTuple):
    spellings: Strings
    heads: Heads
    terms: NDArray[np.uint32]
    counts: NDArray[np.uint32]
    """Occurrences. They include those in deleted documents, so they only rank words."""
    initials: Strings
    initialled: NDArray[np.uint32]
    """The word that each entry of `initials` stands for."""


def pack_words(tally: Tally) -> Words:
    words, places = in_order(tally.words, np.flatnonzero(tally.counts))
    first, end = between(words, "ㄱ", "ㅎ")
    korean = words.text[words.starts[first] : words.starts[end]]
    shortened, by_initials = in_order(initials_of(korean), np.arange(end - first))
    return Words(
        words,
        heads_of(words),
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


def initials_of(spelled: Text) -> Strings:
    """The first consonant of each syllable, for each of some joined words in jamo."""
    text = np.empty(len(spelled), np.uint8)
    return strings_in(text[: _keep_initials(spelled, text)])


@kernel
def _keep_initials(text: Text, out: Text) -> int:
    at = size = 0
    while at < len(text):
        if _is_vowel(text, at):
            at += _JAMO_BYTES
            # A consonant ends the syllable unless a vowel follows it.
            while _is_consonant(text, at) and not _is_vowel(text, at + _JAMO_BYTES):
                at += _JAMO_BYTES
        else:
            out[size] = text[at]
            at, size = at + 1, size + 1
    return size


@helper
def _is_consonant(text: Text, at: int) -> bool:
    return _FIRST_CONSONANT <= _jamo_at(text, at) < _FIRST_VOWEL


@helper
def _is_vowel(text: Text, at: int) -> bool:
    return _FIRST_VOWEL <= _jamo_at(text, at) <= _LAST_VOWEL


@helper
def _jamo_at(text: Text, at: int) -> int:
    """The code point, if it is one of U+3000 to U+3FFF. Otherwise 0."""
    if text[at] != 0xE3:
        return 0
    return 0x3000 | (int(text[at + 1]) & 0x3F) << 6 | int(text[at + 2]) & 0x3F
