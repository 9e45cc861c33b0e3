"""The real words, for spelling and completion.

Solr cannot walk its terms with our automaton, and a query may look up dozens of words. So a few
immutable lists of them are kept in the store, and each server reads those into memory.
"""

import secrets
import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import orjson

from dotori.analysis.batch import BatchAnalyzer, Tally
from dotori.analysis.strings import Strings, pack_strings, unpack_strings
from dotori.index.vocabulary.words import Words, pack_words
from dotori.store.shared import SharedState

MAX_WORDS = 2_000_000
"""A list keeps no more than its commonest so many."""

Counted = dict[str, tuple[str, int]]
"""Each word's term, and how often the word occurs."""
Listing = tuple[tuple[str, int], ...]


class WordList(NamedTuple):
    words: Words
    terms: Strings


def counted_by(analyzer: BatchAnalyzer) -> Counted:
    terms, (words, numbers, counts) = unpack_strings(analyzer.terms.strings()), analyzer.tally()
    listed = zip(unpack_strings(words), numbers.tolist(), counts.tolist(), strict=True)
    return {word: (terms[number], count) for word, number, count in listed if count}


class WordLists:
    def __init__(self, state: SharedState) -> None:
        self._state = state
        self._loaded: dict[str, WordList] = {}

    def load(self, listing: Listing) -> list[WordList] | None:
        """None if a merge has replaced one of them."""
        loaded = {}
        for name, _ in listing:
            if not (known := self._loaded.get(name)) and not (counted := self._read(name)):
                return None
            loaded[name] = known or _packed(counted)
        self._loaded = loaded
        return list(loaded.values())

    def extended(self, listing: Listing, new: Counted) -> Listing:
        """New words absorb the lists of about their own size, so there are only a few."""
        while new and listing and listing[-1][1] <= 2 * len(new):
            for word, (term, count) in self._read(listing[-1][0]).items():
                new[word] = term, count + (new[word][1] if word in new else 0)
            listing = listing[:-1]
        if not new:
            return listing
        if len(new) > MAX_WORDS:
            new = dict(sorted(new.items(), key=lambda item: -item[1][1])[:MAX_WORDS])
        name = f"solr.words.{secrets.token_hex(8)}"
        self._state.put(name, zlib.compress(orjson.dumps(new), 1))
        return (*listing, (name, len(new)))

    def remove(self, listing: Iterable[tuple[str, int]]) -> None:
        for name, _ in listing:
            self._state.put(name, None)

    def _read(self, name: str) -> Counted:
        packed = self._state.get(name)
        counted: Counted = orjson.loads(zlib.decompress(packed)) if packed else {}
        return counted


def _packed(counted: Counted) -> WordList:
    terms, counts = zip(*counted.values(), strict=True)
    tally = Tally(pack_strings(list(counted)), np.arange(len(terms), dtype="u4"), np.array(counts))
    return WordList(pack_words(tally), pack_strings(list(terms)))
