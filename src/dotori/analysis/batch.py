"""Analyse many texts at once, into arrays.

Each distinct chunk is analysed once, and each distinct word stemmed once. Python sees only the
chunks that are not ASCII.
"""

from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dotori.analysis.analyzer import Analyzer
from dotori.analysis.ascii import CHUNK, Spelled, spell
from dotori.analysis.chunks import END_OF_TEXT, chunks_of
from dotori.analysis.hangul import to_jamo
from dotori.analysis.numbering import Numbering, Numbers
from dotori.analysis.skimming import Skimmer
from dotori.analysis.sorting import in_order
from dotori.analysis.strings import Strings, pack_strings, unpack_strings
from dotori.native import kernel
from dotori.native.bits import prefetch

_AHEAD = 16
_TOKEN = np.dtype([("term", "u4"), ("position", "u4")])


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
    """The spellings behind the terms, with Hangul spelled out in jamo."""

    words: Strings
    terms: NDArray[np.uint32]
    """For each, the number of a term that is there whenever it is."""
    counts: NDArray[np.int64]
    """For each, how often it stands as a real word. That is never, for a code or a number."""


class BatchAnalyzer:
    """Gives the same tokens as its `Analyzer`, with the terms as numbers."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.terms = Numbering()
        self._analyzer = analyzer
        self._chunks = Numbering()
        self._chunk_facts = bytearray()
        self._chunk_counts = np.zeros(0, np.int64)
        self._tokens = array("I")
        """Pairs of a term's number and a position in a chunk."""
        self._words = Numbering()
        self._word_terms = array("I")
        self._mentions = array("I")
        """Pairs of a chunk's number and the number of a real word in it."""

    @property
    def remembered(self) -> int:
        """The size of its largest table."""
        return max(len(self._chunks), len(self._words), len(self.terms))

    def analyze(self, texts: Sequence[str]) -> Tokens:
        known = len(self._chunks)
        numbers = self._chunks.number_spans(chunks_of(texts))
        if len(self._chunks) > known:
            self._learn(known)
        chunks = np.frombuffer(self._chunk_facts, CHUNK)
        total = _count_tokens(numbers, chunks, self._chunk_counts)
        per_token = [np.empty(total, np.uint32) for _ in range(2)]
        per_text = [np.empty(len(texts), np.int64) for _ in range(3)]
        tokens = Tokens._make([*per_token, *per_text])
        _expand(numbers, chunks, np.frombuffer(self._tokens, _TOKEN), tokens)
        return tokens

    def tally(self) -> Tally:
        chunks, words = np.frombuffer(self._mentions, np.uint32).reshape(-1, 2).T
        counts = np.bincount(words, self._chunk_counts[chunks], len(self._words))
        return Tally(self._words.strings(), np.array(self._word_terms), counts.astype(np.int64))

    def _learn(self, first: int) -> None:
        """List the tokens and the real words of the chunks from a number on."""
        chunks = self._chunks.strings(first)
        numbers = np.arange(first, len(self._chunks))
        facts = self._add_spelled(numbers, spell(chunks))
        if len(others := np.flatnonzero(facts["tokens"] == 0)):
            # In sorted order, MeCab finds more of its dictionary in the processor's cache.
            texts, others = in_order(chunks, others)
            facts[others] = self._add_skimmed(numbers[others], unpack_strings(texts))
        self._chunk_facts += facts.tobytes()
        self._chunk_counts = np.concatenate([self._chunk_counts, np.zeros(len(facts), np.int64)])

    def _add_spelled(self, numbers: NDArray[np.intp], spelled: Spelled) -> NDArray[np.void]:
        facts, spellings, positions, is_real = spelled
        known = len(self._words)
        words = self._words.number_spans(spellings)
        stems = self._analyzer.stems(unpack_strings(self._words.strings(known)))
        self._word_terms.frombytes(self.terms.number(pack_strings(stems)).tobytes())
        facts["first_token"] += len(self._tokens) // 2
        terms = np.frombuffer(self._word_terms, np.uint32)[words]
        self._tokens.frombytes(_in_pairs(terms, positions))
        mentioning = np.repeat(numbers, facts["tokens"])
        self._mentions.frombytes(_in_pairs(mentioning[is_real], words[is_real]))
        return facts

    def _add_skimmed(self, numbers: NDArray[np.intp], chunks: list[str]) -> NDArray[np.void]:
        found = Skimmer(self._analyzer)
        token_ends, widths, lengths, word_ends = np.fromiter(map(found.skim, chunks), "4i8").T
        counts = np.diff(token_ends, prepend=0)
        firsts = len(self._tokens) // 2 + token_ends - counts
        terms = self.terms.number(pack_strings(found.terms))
        self._tokens.frombytes(_in_pairs(terms, found.positions))

        known = len(self._words)
        words = self._words.number(pack_strings(to_jamo(" ".join(found.words)).split()))
        word_terms, is_new = np.empty(len(self._words) - known, np.uint32), words >= known
        word_terms[words[is_new] - known] = terms[found.word_tokens][is_new]
        self._word_terms.frombytes(word_terms.tobytes())
        mentioning = np.repeat(numbers, np.diff(word_ends, prepend=0))
        self._mentions.frombytes(_in_pairs(mentioning, words))
        return np.rec.fromarrays([firsts, counts, widths, lengths], CHUNK)


def _in_pairs(firsts: ArrayLike, seconds: ArrayLike) -> bytes:
    return np.column_stack([firsts, seconds]).astype(np.uint32).tobytes()


@kernel
def _count_tokens(
    numbers: Numbers, chunks: NDArray[np.void], chunk_counts: NDArray[np.int64]
) -> int:
    total = 0
    for number in numbers:
        if number != END_OF_TEXT:
            total += chunks[number]["tokens"]
            chunk_counts[number] += 1
    return total


@kernel
def _expand(
    numbers: Numbers, chunks: NDArray[np.void], known: NDArray[np.void], out: Tokens
) -> None:
    token: Any
    text = written = first_of_text = position = length = 0
    for place, number in enumerate(numbers):
        if place + _AHEAD < len(numbers) and numbers[place + _AHEAD] != END_OF_TEXT:
            prefetch(known, chunks[numbers[place + _AHEAD]]["first_token"])
        if number == END_OF_TEXT:
            out.counts[text] = written - first_of_text
            out.widths[text] = position
            out.lengths[text] = length
            text, first_of_text, position, length = text + 1, written, 0, 0
            continue
        chunk: Any = chunks[number]
        for index in range(chunk.first_token, chunk.first_token + chunk.tokens):
            token = known[index]
            out.terms[written], out.positions[written] = token.term, position + token.position
            written += 1
        position += chunk.width
        length += chunk.length
