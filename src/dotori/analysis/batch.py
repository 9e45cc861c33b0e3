"""Analyse many texts at once, into arrays. Python sees each distinct chunk only once."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.analyzer import Analyzer
from dotori.analysis.chunks import END_OF_TEXT, ChunkTable
from dotori.analysis.words import Kind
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


class BatchAnalyzer:
    """Gives the same tokens as its `Analyzer`, with terms numbered in order of appearance."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.terms: dict[str, int] = {}
        self.spellings: dict[str, int] = {}
        """The term number of each word that differs from its term."""
        self._analyzer = analyzer
        self._table = ChunkTable()
        self._chunks = array("I")
        self._tokens = array("I")

    def analyze(self, texts: Sequence[str]) -> Tokens:
        numbers, unseen = self._table.number(texts)
        for chunk in unseen:
            self._learn(chunk)
        chunks = np.frombuffer(self._chunks, np.uint32).reshape(-1, 4)
        known = np.frombuffer(self._tokens, np.uint32).reshape(-1, 2)
        total = _count_tokens(numbers, chunks)
        per_token = [np.empty(total, np.uint32) for _ in range(2)]
        per_text = [np.empty(len(texts), np.int64) for _ in range(3)]
        tokens = Tokens._make([*per_token, *per_text])
        _expand(numbers, chunks, known, tokens)
        return tokens

    def _learn(self, chunk: str) -> None:
        first = len(self._tokens) // 2
        if (term := self._analyzer.plain_term(chunk)) is not None:
            self._tokens.extend((self._number(term, chunk.lower()), 0))
            self._chunks.extend((first, 1, 1, 1))
            return
        width = length = 0
        for word in self._analyzer.chunk_words(chunk):
            for term, kind, position, _, _, spelling in word.tokens:
                number = self._number(term, term if kind is Kind.GRAM else spelling)
                self._tokens.extend((number, width + position))
                length += kind is Kind.WORD
            width += word.width
        self._chunks.extend((first, len(self._tokens) // 2 - first, width, length))

    def _number(self, term: str, spelling: str) -> int:
        number = self.terms.setdefault(term, len(self.terms))
        if spelling != term:
            self.spellings[spelling] = number
        return number


@kernel
def _count_tokens(numbers: NDArray[np.int32], chunks: NDArray[np.uint32]) -> int:
    total = 0
    for number in numbers:
        if number != END_OF_TEXT:
            total += chunks[number, _TOKEN_COUNT]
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
