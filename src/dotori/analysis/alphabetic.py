"""Words and codes of the scripts that are written with spaces."""

import threading

import regex
import Stemmer

from dotori.analysis import stopwords
from dotori.analysis.normal import fold
from dotori.analysis.words import Kind, Token, Word

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

_LETTER = rf"[[\p{{L}}\p{{N}}]--[\p{{Hangul}}{UNSPACED}]]"
_LETTERS = rf"(?:{_LETTER}\p{{M}}*)+"
_INSIDE_NUMBER = r"(?<=\d)(?:\.(?=\d)|,(?=\d{3}(?!\d)))"
_LANGUAGE_SIGN = r"(?<=\p{L})(?:\+\+|\#)(?![A-Za-z])"
_PART = rf"{_LETTERS}(?:{_INSIDE_NUMBER}{_LETTERS})*(?:{_LANGUAGE_SIGN})?"
CODE = rf"{_PART}(?:(?:[-‐–.'’&]|_+){_PART})*"
"""A word, or several that punctuation holds together: `A-1234`, `os.path`, `don't`."""

_PARTS = regex.compile(_PART, regex.V1)
_POSSESSIVE = regex.compile(r"['’][sS]$")
_HUMPS = regex.compile(r"\p{Lu}{2,}(?!\p{Ll})|\p{Lu}?\p{Ll}{2,}")

# Joining 3-4 would make it match 34. Dates and telephone numbers are longer.
SHORTEST_JOINED_NUMBER = 6


class AlphabeticAnalyzer:
    def __init__(self, language: str) -> None:
        self._stemmer = None if language == "none" else Stemmer.Stemmer(language, 0)
        self._stop_words = stopwords.ENGLISH if language in ("english", "porter") else frozenset()
        self._lock = threading.Lock()

    def stem(self, folded: str) -> str:
        if self._stemmer is None or not folded.isalpha():
            return folded
        with self._lock:
            return self._stemmer.stemWord(folded) or folded

    def stems(self, folded: list[str]) -> list[str]:
        if self._stemmer is None:
            return folded
        with self._lock:
            stems = iter(self._stemmer.stemWords(list(filter(str.isalpha, folded))))
        return [next(stems) or word if word.isalpha() else word for word in folded]

    def is_stop_word(self, folded: str) -> bool:
        return folded in self._stop_words

    def word(self, code: str) -> Word:
        """Analyse one match of `CODE`."""
        bare = _POSSESSIVE.sub("", code)
        tokens: list[Token] = []
        spellings: list[str] = []
        for position, part in enumerate(_PARTS.finditer(bare)):
            spellings.append(spelling := fold(part[0]).replace(",", ""))
            tokens.append(self._token(spelling, Kind.WORD, position, *part.span()))
            tokens += self._pieces(part[0], position, part.start())
        joined = "".join(spellings)
        if len(spellings) > 1 and (len(joined) >= SHORTEST_JOINED_NUMBER or not joined.isdigit()):
            tokens.append(self._token(joined, Kind.JOINED, 0, 0, len(bare)))
        stop = len(spellings) == 1 and self.is_stop_word(joined)
        return Word(fold(bare), 0, 0, len(code), tuple(tokens), len(spellings), stop)

    def _pieces(self, part: str, position: int, offset: int) -> list[Token]:
        """The humps of `parseHttpHeader`, and the `notepad` of `Notepad++`."""
        if part[-1] not in "+#" and is_one_case(part):
            return []
        return [
            self._token(fold(hump[0]), Kind.PIECE, position, offset + start, offset + end)
            for hump in _HUMPS.finditer(part)
            for start, end in [hump.span()]
            if end - start < len(part)
        ]

    def _token(self, spelling: str, kind: Kind, position: int, start: int, end: int) -> Token:
        return Token(self.stem(spelling), kind, position, start, end, spelling)


def is_one_case(word: str) -> bool:
    """Whether a word is lower case, Capitalised or UPPER CASE."""
    rest = word[1:]
    return rest == rest.lower() or word.isupper()
