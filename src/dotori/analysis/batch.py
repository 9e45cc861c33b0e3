"""Analyse many texts at once, into arrays. Python sees each distinct chunk only once."""

from array import array
from collections.abc import Iterator, Sequence
from itertools import compress, count, filterfalse
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.analyzer import Analyzer
from dotori.analysis.chunks import END_OF_TEXT, ChunkTable
from dotori.analysis.hangul import is_hangul, morpheme_spans, to_jamo
from dotori.analysis.plain import ORDINARY_WORD, plain_spellings
from dotori.analysis.words import Kind, Word
from dotori.native import kernel

# The columns of the table of chunks, and of the table of their tokens.
_FIRST_TOKEN, _TOKEN_COUNT, _WIDTH, _LENGTH = range(4)
_TERM, _POSITION = range(2)


class Tokens(NamedTuple):
    """The tokens of some texts, text after text."""

    terms: NDArray[np.uint32]
    positions: NDArray[np.uint32]
    counts: NDArray[np.int64]
    """For each text: how many tokens it has."""
    widths: NDArray[np.int64]
    """For each text: how many positions it takes."""
    lengths: NDArray[np.int64]
    """For each text: how many words it has."""


class Tally(NamedTuple):
    """The real words behind the terms, with Hangul spelled out in jamo."""

    words: list[str]
    terms: NDArray[np.uint32]
    """For each word, the number of a term that is there whenever the word is."""
    counts: NDArray[np.int64]


class BatchAnalyzer:
    """Gives the same tokens as its `Analyzer`, with terms numbered in order of appearance."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.terms: dict[str, int] = {}
        self._analyzer = analyzer
        self._table = ChunkTable()
        self._chunks = array("I")
        self._tokens = array("I")
        self._chunk_counts = np.zeros(0, np.int64)
        self._words: dict[str, int] = {}
        self._word_terms = array("I")
        self._mentions = array("I")
        """Pairs of a chunk's number and the number of a word in it."""

    def analyze(self, texts: Sequence[str]) -> Tokens:
        numbers, unseen = self._table.number(texts)
        if unseen:
            self._learn(unseen)
        chunks = np.frombuffer(self._chunks, np.uint32).reshape(-1, 4)
        known = np.frombuffer(self._tokens, np.uint32).reshape(-1, 2)
        total = _count_tokens(numbers, chunks, self._chunk_counts)
        per_token = [np.empty(total, np.uint32) for _ in range(2)]
        per_text = [np.empty(len(texts), np.int64) for _ in range(3)]
        tokens = Tokens._make([*per_token, *per_text])
        _expand(numbers, chunks, known, tokens)
        return tokens

    def tally(self) -> Tally:
        chunks, words = np.frombuffer(self._mentions, np.uint32).reshape(-1, 2).T
        counts = np.bincount(words, self._chunk_counts[chunks], len(self._words))
        return Tally(list(self._words), np.array(self._word_terms), counts.astype(np.int64))

    def _learn(self, chunks: list[str]) -> None:
        """Most chunks are one ordinary word. Those are learnt together, with no loop in Python."""
        known = len(self._chunk_counts)
        self._chunk_counts = np.concatenate([self._chunk_counts, np.zeros(len(chunks), np.int64)])
        facts = np.ones((len(chunks), 4), np.uint32)
        is_word = np.array(list(map(bool, map(ORDINARY_WORD.fullmatch, chunks))), np.bool_)
        words = self._word_numbers(" ".join(compress(chunks, is_word.tolist())).lower().split())
        terms = np.frombuffer(self._word_terms, np.uint32)[words]
        facts[is_word, _FIRST_TOKEN] = len(self._tokens) // 2 + np.arange(len(words))
        self._tokens.frombytes(_in_pairs(terms, np.zeros(len(words))))
        self._mentions.frombytes(_in_pairs(known + np.flatnonzero(is_word), words))
        if others := np.flatnonzero(~is_word).tolist():
            facts[others] = [self._learn_one(known + place, chunks[place]) for place in others]
        self._chunks.frombytes(facts.tobytes())

    def _word_numbers(self, spellings: list[str]) -> NDArray[np.intp]:
        new = list(filterfalse(self._words.__contains__, dict.fromkeys(spellings)))
        self._words.update(zip(new, count(len(self._words))))
        stems = self._analyzer.stems(new)
        new_terms = list(filterfalse(self.terms.__contains__, dict.fromkeys(stems)))
        self.terms.update(zip(new_terms, count(len(self.terms))))
        self._word_terms.extend(map(self.terms.__getitem__, stems))
        return np.fromiter(map(self._words.__getitem__, spellings), np.intp, len(spellings))

    def _learn_one(self, number: int, chunk: str) -> tuple[int, int, int, int]:
        """Add a chunk's tokens, and return its row of the table of chunks."""
        first = len(self._tokens) // 2
        if plain := plain_spellings(chunk):
            parts, joined = plain
            for position, spelling in enumerate(parts):
                self._add_spelling(number, spelling, position)
            if joined:
                self._tokens.extend((self._term_number(self._analyzer.stem(joined)), 0))
            return first, len(parts) + bool(joined), len(parts), len(parts)
        width = length = 0
        for word in self._analyzer.chunk_words(chunk):
            for term, kind, position, *_ in word.tokens:
                self._tokens.extend((self._term_number(term), width + position))
                length += kind is Kind.WORD
            for spelling, term in dict(_real_words(word)).items():
                self._mentions.extend((number, self._word_number(spelling, term)))
            width += word.width
        return first, len(self._tokens) // 2 - first, width, length

    def _add_spelling(self, chunk: int, spelling: str, position: int) -> None:
        if not spelling.isalpha():
            self._tokens.extend((self._term_number(spelling), position))
            return
        if (word := self._words.get(spelling)) is None:
            word = self._word_number(spelling, self._analyzer.stem(spelling))
        self._tokens.extend((self._word_terms[word], position))
        self._mentions.extend((chunk, word))

    def _term_number(self, term: str) -> int:
        return self.terms.setdefault(term, len(self.terms))

    def _word_number(self, spelling: str, term: str) -> int:
        number = self._words.setdefault(spelling, len(self._words))
        if number == len(self._word_terms):
            self._word_terms.append(self._term_number(term))
        return number


def _in_pairs(firsts: NDArray[Any], seconds: NDArray[Any]) -> bytes:
    return np.column_stack([firsts, seconds]).astype(np.uint32).tobytes()


def _real_words(word: Word) -> Iterator[tuple[str, str]]:
    """Each with a term. 김치찌개를 gives itself, 김치찌개, 김치 and 찌개."""
    if not is_hangul(word.text):
        written = (token for token in word.tokens if token.kind is not Kind.JOINED)
        yield from ((token.spelling, token.term) for token in written if token.spelling.isalpha())
    elif grams := word.of_kind(Kind.GRAM):
        yield to_jamo(word.text), grams[-1].term
        parts = word.of_kind(Kind.WORD)
        yield from ((to_jamo(part.term), part.term) for part in parts if part.term in word.text)
        if parts[1:]:
            end = morpheme_spans(word)[-1][1]
            yield to_jamo(word.text[:end]), grams[max(end - 2, 0)].term


@kernel
def _count_tokens(
    numbers: NDArray[np.int32], chunks: NDArray[np.uint32], chunk_counts: NDArray[np.int64]
) -> int:
    total = 0
    for number in numbers:
        if number != END_OF_TEXT:
            total += chunks[number, _TOKEN_COUNT]
            chunk_counts[number] += 1
    return total


@kernel
def _expand(
    numbers: NDArray[np.int32], chunks: NDArray[np.uint32], known: NDArray[np.uint32], out: Tokens
) -> None:
    text = written = first_of_text = position = length = 0
    for number in numbers:
        if number == END_OF_TEXT:
            out.counts[text] = written - first_of_text
            out.widths[text] = position
            out.lengths[text] = length
            text, first_of_text, position, length = text + 1, written, 0, 0
            continue
        first = chunks[number, _FIRST_TOKEN]
        for token in range(first, first + chunks[number, _TOKEN_COUNT]):
            out.terms[written] = known[token, _TERM]
            out.positions[written] = position + known[token, _POSITION]
            written += 1
        position += chunks[number, _WIDTH]
        length += chunks[number, _LENGTH]
