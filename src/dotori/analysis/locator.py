"""Find where some terms stand in texts. Python analyses a chunk once, and a kernel recalls it."""

import threading
from array import array
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.analyzer import Analyzer
from dotori.analysis.chunks import END_OF_TEXT, chunks_of
from dotori.analysis.numbering import Numbering, Spans
from dotori.analysis.strings import unpack_strings
from dotori.native import kernel
from dotori.native.ordered import first_from

MAX_REMEMBERED = 48 * 2**20
"""In bytes of tokens and text. Past it, all is forgotten."""

PLACE = np.dtype([(name, "i8") for name in ("text", "term", "position", "start", "end")])
"""Which text and which of the sought terms; and the term's position and characters there."""

_PATIENCE_SECONDS = 0.05
# A term is known by its 64-bit hash, so that no vocabulary has to be kept.
_TOKEN = np.dtype([(name, "i8") for name in ("hash", "position", "start", "end")])
_CHUNK = np.dtype([("end_of_tokens", "i8"), ("width", "i8")])


class Sought(NamedTuple):
    """Terms by ascending hash, each with its place in the list that was given."""

    hashes: NDArray[np.int64]
    terms: NDArray[np.int64]

    @classmethod
    def of(cls, terms: Sequence[str]) -> "Sought":
        hashes = np.array(list(map(hash, terms)), np.int64)
        order = hashes.argsort()
        return cls(hashes[order], order)


class Locator:
    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._memory: _Memory | None = None
        self._lock = threading.Lock()

    def places(self, texts: Sequence[str], sought: Sought) -> NDArray[np.void]:
        """In the order of `Analyzer.words` and their tokens, text after text."""
        # A long text in an unfamiliar language must not hold up the other searches.
        if not self._lock.acquire(timeout=_PATIENCE_SECONDS):
            return _Memory(self._analyzer).places(texts, sought)
        try:
            # It is put back only when whole, so an interruption leaves nothing half learned.
            memory, self._memory = self._memory or _Memory(self._analyzer), None
            places = memory.places(texts, sought)
            self._memory = memory if memory.size <= MAX_REMEMBERED else None
            return places
        finally:
            self._lock.release()


locator_for = lru_cache(maxsize=8)(Locator)


class _Memory:
    def __init__(self, analyzer: Analyzer) -> None:
        self._analyzer = analyzer
        self._table = Numbering()
        self._tokens = array("q")
        self._chunks = array("q", [0, 0])
        self._characters = 0

    @property
    def size(self) -> int:
        return 8 * (len(self._tokens) + len(self._chunks)) + self._characters

    def places(self, texts: Sequence[str], sought: Sought) -> NDArray[np.void]:
        spans, learnt = chunks_of(texts), len(self._table)
        numbers = self._table.number_spans(spans)
        if len(self._table) > learnt:
            for chunk in unpack_strings(self._table.strings(learnt)):
                self._learn(chunk)
        known = np.frombuffer(self._chunks, _CHUNK), np.frombuffer(self._tokens, _TOKEN)
        size = len(numbers)
        while True:
            places = np.empty(size, PLACE)
            if (size := _locate(spans, numbers, *known, *sought, places)) <= len(places):
                return places[:size]

    def _learn(self, chunk: str) -> None:
        width = 0
        if (term := self._analyzer.plain_term(chunk)) is not None:
            self._tokens.extend((hash(term), 0, 0, len(chunk)))
            width = 1
        else:
            for word in self._analyzer.chunk_words(chunk):
                for term, _, position, start, end, _ in word.tokens:
                    placed = width + position, word.start + start, word.start + end
                    self._tokens.extend((hash(term), *placed))
                width += word.width
        self._chunks.extend((8 * len(self._tokens) // _TOKEN.itemsize, width))
        self._characters += len(chunk)


@kernel
def _locate(
    spans: Spans,
    numbers: NDArray[np.int32],
    chunks: NDArray[np.void],
    tokens: NDArray[np.void],
    hashes: NDArray[np.int64],
    terms: NDArray[np.int64],
    places: NDArray[np.void],
) -> int:
    """Counts on past the end of `places`, so that the caller learns how much room it needs."""
    token: Any
    found = counted = text_number = position = character = sieve = 0
    for each in hashes:
        sieve |= 1 << (each & 63)
    for number, start in zip(numbers, spans.starts):  # noqa: B905 (Numba has no `strict`)
        if number == END_OF_TEXT:
            text_number, counted, position, character = text_number + 1, start + 1, 0, 0
            continue
        before: Any = chunks[number]
        chunk: Any = chunks[number + 1]
        for token in tokens[before.end_of_tokens : chunk.end_of_tokens]:
            if not sieve >> (token.hash & 63) & 1:
                continue
            for byte in spans.text[counted:start]:
                character += byte & 0xC0 != 0x80  # Those bytes only continue a character.
            counted, index = start, first_from(hashes, token.hash)
            while index < len(hashes) and hashes[index] == token.hash:
                if found < len(places):
                    place: Any = places[found]
                    place.text, place.term = text_number, terms[index]
                    place.position = position + token.position
                    place.start, place.end = character + token.start, character + token.end
                found, index = found + 1, index + 1
        position += chunk.width
    return found
