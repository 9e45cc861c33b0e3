"""Find the stretches of a query that have synonyms. Both go through the collection's analyser."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from dotori.analysis import Analyzer, Kind, Word
from dotori.analysis.batch import Tally
from dotori.analysis.hangul import is_hangul, morpheme_spans, to_jamo
from dotori.analysis.strings import pack_strings
from dotori.index.vocabulary.lookup import WordLookup
from dotori.index.vocabulary.words import pack_words
from dotori.model.retrieval import Vocabulary
from dotori.model.wording import OneWay, Synonyms

_MOST_MORPHEMES = 12

Key = tuple[str, ...]
"""Stems and Hangul syllables, so that neither inflection nor Korean spacing matters."""


class Thesaurus:
    def __init__(self, rules: Synonyms, analyzer: Analyzer) -> None:
        self._finds: dict[Key, list[Sequence[str]]] = defaultdict(list)
        self._words: set[str] = set()
        for rule in rules:
            queries, finds = (rule.query, rule.finds) if isinstance(rule, OneWay) else (rule, rule)
            for words in filter(None, map(analyzer.words, queries)):
                self._finds[sum(map(_units, words), ())].append(finds)
                # wifi has the synonyms of Wi-Fi.
                for joined in () if words[1:] else words[0].of_kind(Kind.JOINED):
                    self._finds[joined.term,].append(finds)
                self._words.update(to_jamo(word.text) for word in words)
        self._longest = max(map(len, self._finds), default=0)
        self._starts = {key[:end] for key in self._finds for end in range(1, len(key))}

    def __bool__(self) -> bool:
        return bool(self._finds)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """The words that have synonyms. One may be misspelt though no document holds it."""
        size = len(self._words)
        words = pack_strings(list(self._words))
        tally = Tally(words, np.zeros(size, np.uint32), np.ones(size, np.int64))
        return WordLookup([pack_words(tally)])

    def at(self, words: Sequence[Word], first: int) -> tuple[int, list[str]]:
        """The longest match from one word on: how many words it takes, and their synonyms."""
        found: tuple[int, list[str]] = 0, []
        key: Key = ()
        for count, word in enumerate(words[first : first + self._longest], start=1):
            units = _units(word)
            for ending in (units[: _stem_end(word)], units):
                if key + ending in self._finds:
                    found = count, self._synonyms(key + ending)
            if (key := key + units) not in self._starts:
                break
        if not found[0] and (inside := list(self._inside(words[first]))):
            return 1, inside
        return found

    def _inside(self, word: Word) -> Iterator[str]:
        """A Korean compound with one part replaced: 게이밍랩톱 gives 게이밍노트북."""
        spans = morpheme_spans(word)
        if not 1 < len(spans) <= _MOST_MORPHEMES:
            return
        stem = word.text[: spans[-1][1]]
        for start, _ in spans:
            for end in [end for _, end in spans if end > start + 1]:
                for synonym in self._synonyms(tuple(stem[start:end])):
                    if synonym != stem[start:end]:
                        yield stem[:start] + synonym + stem[end:]

    def _synonyms(self, key: Key) -> list[str]:
        return list(dict.fromkeys(text for finds in self._finds.get(key, ()) for text in finds))


def _units(word: Word) -> Key:
    if is_hangul(word.text):
        return tuple(word.text)
    return tuple(part.term for part in word.of_kind(Kind.WORD))


def _stem_end(word: Word) -> int | None:
    """Where a Korean word's particles and endings start."""
    return spans[-1][1] if (spans := morpheme_spans(word)) else None
