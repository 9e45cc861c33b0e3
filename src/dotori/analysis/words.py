"""What analysis returns: words as they were written, each with the tokens that stand for it."""

from enum import StrEnum
from typing import NamedTuple

GRAM_MARK = "~"
"""Starts the term of a Hangul bigram, to keep it apart from a morpheme with the same syllables."""


class Kind(StrEnum):
    WORD = "word"
    """A stem or a content morpheme. Only these count towards a field's length."""
    GRAM = "bigram"
    """Two Hangul syllables, or the only one of a word."""
    JOINED = "joined"
    """A code without its punctuation: `a1234` for `A-1234`."""
    PIECE = "piece"
    """Lets a part find the whole, as `http` finds `parseHttpHeader`. Queries ignore these."""


class Token(NamedTuple):
    """Position, start and end count from the start of the token's word."""

    term: str
    kind: Kind
    position: int
    start: int
    end: int
    spelling: str
    """The term before stemming."""


class Word(NamedTuple):
    """A Latin word takes one position and a Hangul syllable one, so Korean spacing is moot."""

    text: str
    position: int
    start: int
    end: int
    tokens: tuple[Token, ...]
    width: int = 1
    stop: bool = False
    """Whether the word says too little to find a document by itself."""

    def of_kind(self, kind: Kind) -> list[Token]:
        return [token for token in self.tokens if token.kind is kind]
