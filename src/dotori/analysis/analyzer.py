"""Split text at spaces into chunks, and hand each script in a chunk to its analyser."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from dotori.analysis.alphabetic import CODE, UNSPACED, AlphabeticAnalyzer, is_one_case
from dotori.analysis.korean import KoreanAnalyzer
from dotori.analysis.normal import Normalized, normalize
from dotori.analysis.words import Kind, Token, Word

VERSION = 3
"""Raise this when the same text gives other terms. Indexes then rebuild themselves."""

# Lone surrogates count as spaces, since they cannot be stored or handed to native code.
_CHUNK = re.compile(r"[^\x00-\x20\ud800-\udfff]+")
_RUN = regex.compile(
    rf"(?P<hangul>[가-힣]+)|(?P<code>{CODE})|(?P<unspaced>[{UNSPACED}]+)"
    r"|(?P<verbatim>[ㄱ-ㅣ]+|\p{Emoji_Presentation})",
    regex.V1,
)
_LONGEST_CACHED_CHUNK = 64


class Analyzer:
    """A chunk's tokens depend on that chunk alone, so caches and batches can reuse them."""

    def __init__(self, language: str, user_words: tuple[str, ...]) -> None:
        self._alphabetic = AlphabeticAnalyzer(language)
        self.stem, self.stems = self._alphabetic.stem, self._alphabetic.stems
        self.korean = KoreanAnalyzer(user_words)
        self._cached_chunk_words = lru_cache(maxsize=50_000)(self.chunk_words)

    def words(self, text: str) -> list[Word]:
        """The words of a text, with positions and character offsets from its start."""
        found: list[Word] = []
        position = 0
        for chunk in _CHUNK.finditer(text):
            at = chunk.start()
            for word in self._recall(chunk[0]):
                found.append(Word(word.text, position, at + word.start, at + word.end, *word[4:]))
                position += word.width
        return found

    def plain_term(self, chunk: str) -> str | None:
        """The only term of an ordinary ASCII word, which most chunks are. Otherwise None."""
        if chunk.isalnum() and chunk.isascii() and is_one_case(chunk):
            return self._alphabetic.stem(chunk.lower())
        return None

    def chunk_words(self, chunk: str) -> tuple[Word, ...]:
        """The words of a text with no spaces. Each takes `width` positions, one after another."""
        if (term := self.plain_term(chunk)) is not None:
            spelling = chunk.lower()
            token = Token(term, Kind.WORD, 0, 0, len(chunk), spelling)
            stop = self._alphabetic.is_stop_word(spelling)
            return (Word(spelling, 0, 0, len(chunk), (token,), 1, stop),)
        normalized = normalize(chunk)
        return tuple(
            _placed(word, start, normalized)
            for run, after in self.runs(normalized.text)
            for start, word in enumerate(self.run_words(run, after), run.start())
        )

    def runs(self, text: str) -> Iterator[tuple[regex.Match[str], str]]:
        """The stretches of one script, each with the last character of a word that it follows."""
        previous = None
        for run in _RUN.finditer(text):
            yield run, previous[0][-1] if previous and _is_attached(previous, run) else ""
            previous = run

    def run_words(self, run: regex.Match[str], after: str) -> Iterable[Word]:
        """If there are several, each starts one character after the last."""
        match run.lastgroup:
            case "hangul":
                return [self.korean.word(run[0], after)]
            case "code":
                return [self._alphabetic.word(run[0])]
            case "unspaced":
                return _bigram_words(run[0])
        return [_verbatim(run[0])]

    def _recall(self, chunk: str) -> tuple[Word, ...]:
        is_short = len(chunk) <= _LONGEST_CACHED_CHUNK
        return self._cached_chunk_words(chunk) if is_short else self.chunk_words(chunk)


@lru_cache(maxsize=8)
def analyzer_for(language: str, user_words: tuple[str, ...]) -> Analyzer:
    return Analyzer(language, user_words)


def _is_attached(previous: regex.Match[str], run: regex.Match[str]) -> bool:
    """Whether a run may be the particle of the word before it, as in `API를` and `(GDP)은`."""
    return not run.string[previous.end() : run.start()].strip(")]}>'\"’”」』》〉%")


def _verbatim(text: str) -> Word:
    return Word(text, 0, 0, len(text), (Token(text, Kind.WORD, 0, 0, len(text), text),))


def _bigram_words(run: str) -> Iterator[Word]:
    """Chinese and Japanese mark no word ends, so each pair of characters counts as a word."""
    if len(run) == 1:
        yield _verbatim(run)
    for start in range(len(run) - 1):
        pair, width = run[start : start + 2], 2 if start == len(run) - 2 else 1
        tokens = [Token(pair, Kind.WORD, 0, 0, 2, pair)]
        for offset, character in enumerate(pair[:width]):
            tokens.append(Token(character, Kind.PIECE, offset, offset, offset + 1, character))
        yield Word(pair, 0, 0, 2, tuple(tokens), width)


def _placed(word: Word, offset: int, normalized: Normalized) -> Word:
    """Move a word to its place in the chunk as it was before normalisation."""
    _, starts, ends = normalized
    start = starts[offset]
    tokens = word.tokens
    if not isinstance(starts, range):
        tokens = tuple(
            token._replace(
                start=starts[offset + token.start] - start, end=ends[offset + token.end - 1] - start
            )
            for token in tokens
        )
    return Word(word.text, 0, start, ends[offset + word.end - 1], tokens, word.width, word.stop)
