"""Analyse many texts at once, into arrays. Python sees each distinct chunk only once."""

from array import array
from collections.abc import Sequence
from itertools import compress, count, filterfalse, repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dotori.analysis.analyzer import Analyzer
from dotori.analysis.chunks import END_OF_TEXT, ChunkTable
from dotori.analysis.hangul import to_jamo
from dotori.analysis.plain import ORDINARY_WORD
from dotori.analysis.skimming import Skimmer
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
        spelled = [word if word.isascii() else to_jamo(word) for word in self._words]
        return Tally(spelled, np.array(self._word_terms), counts.astype(np.int64))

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
        if len(others := np.flatnonzero(~is_word)):
            facts[others] = self._skimmed(
                known + others, [chunks[place] for place in others.tolist()]
            )
        self._chunks.frombytes(facts.tobytes())

    def _word_numbers(self, spellings: list[str]) -> NDArray[np.intp]:
        new = list(filterfalse(self._words.__contains__, dict.fromkeys(spellings)))
        self._add_words(new, self._analyzer.stems(new))
        return np.fromiter(map(self._words.__getitem__, spellings), np.intp, len(spellings))

    def _skimmed(self, numbers: NDArray[np.intp], chunks: list[str]) -> NDArray[np.int64]:
        """Add the chunks' tokens and words, and return their rows of the table of chunks."""
        found = Skimmer(self._analyzer)
        token_ends, widths, lengths, word_ends = np.array(list(map(found.skim, chunks))).T
        counts = np.diff(token_ends, prepend=0)
        firsts = len(self._tokens) // 2 + token_ends - counts
        self._tokens.frombytes(_in_pairs(self._term_numbers(found.terms), found.positions))

        term_of = dict(zip(found.words, found.word_terms, strict=True))
        new = list(filterfalse(self._words.__contains__, term_of))
        self._add_words(new, list(map(term_of.__getitem__, new)))
        mentioning = np.repeat(numbers, np.diff(word_ends, prepend=0))
        self._mentions.frombytes(
            _in_pairs(mentioning, list(map(self._words.__getitem__, found.words)))
        )
        return np.column_stack([firsts, counts, widths, lengths])

    def _add_words(self, new: list[str], terms: list[str]) -> None:
        self._words.update(zip(new, count(len(self._words))))
        self._word_terms.extend(self._term_numbers(terms))

    def _term_numbers(self, terms: list[str]) -> list[int]:
        number = self.terms.setdefault
        # `map` is lazy, so each term is offered the size that the table has when its turn comes.
        return list(map(number, terms, map(len, repeat(self.terms))))


def _in_pairs(firsts: ArrayLike, seconds: ArrayLike) -> bytes:
    return np.column_stack([firsts, seconds]).astype(np.uint32).tobytes()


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
