"""Runs of Hangul syllables, as content morphemes and as bigrams.

A run is analysed without its real neighbours. The same word then gives the same terms in a query
and in any document, and a bulk load asks MeCab once for each distinct word.
"""

import re
import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from dotori.analysis.words import GRAM_MARK, Kind, Token, Word

# The tags are those of the Sejong corpus, as mecab-ko-dic uses them.
_NOUNS = frozenset({"NNG", "NNP", "NNBC", "NR", "XR", "XPN", "UNKNOWN"})
_CONTENT = _NOUNS | {"VV", "VA", "MAG", "MM"}
_NEVER_FIRST = ("J", "E", "XS", "VCP")
_EMPTY_WORDS = {
    "VV": {"하", "되", "있", "대하", "위하", "관하", "의하"},
    "VA": {"있", "어떻", "그렇", "이렇"},
    "MM": {"이", "그", "저", "이런", "그런", "어떤", "무슨", "어느", "몇"},
    "MAG": {"왜", "언제", "어떻게", "얼마나"},
}

# MeCab's time grows faster than its input, and no real word is this long.
_LONGEST_RUN = 200

# A word alone would be read as a whole sentence, and those seldom end in a particle, so 집의
# would be one noun. Between these two, a word reads as it does in the middle of a sentence.
_BEFORE, _AFTER = "및", "사람"

_tagger_lock = threading.Lock()


class Morpheme(NamedTuple):
    lemma: str
    tag: str
    start: int
    end: int


class KoreanAnalyzer:
    def __init__(self, user_words: Sequence[str]) -> None:
        self._user_words = {entry.replace(" ", ""): entry.split() for entry in user_words}
        longest_first = sorted(self._user_words, key=len, reverse=True)
        self._user_pattern = re.compile("|".join(longest_first)) if user_words else None

    def word(self, run: str, after: str = "") -> Word:
        """Analyse a run. `after` is the last character of a word that it is attached to."""
        content = [
            Token(lemma, Kind.WORD, start, start, end, lemma)
            for lemma, tag, start, end in self._morphemes(run, after)
            if tag in _CONTENT and lemma not in _EMPTY_WORDS.get(tag, ())
        ]
        grams = [
            Token(GRAM_MARK + gram, Kind.GRAM, start, start, start + len(gram), gram)
            for start, gram in enumerate(map("".join, pairwise(run)) if run[1:] else run)
        ]
        return Word(run, 0, 0, len(run), (*content, *grams), len(run), stop=not content)

    def _morphemes(self, run: str, after: str) -> Iterator[Morpheme]:
        done = 0
        context = "1" if after.isdigit() else "A" if after else ""
        for known in self._user_pattern.finditer(run) if self._user_pattern else ():
            yield from _parse(run, done, known.start(), context)
            yield from _in_a_row(
                [(part, "NNP") for part in self._user_words[known[0]]], known.start()
            )
            done, context = known.end(), "A"
        yield from _parse(run, done, len(run), context)


def _parse(run: str, start: int, end: int, context: str) -> Iterator[Morpheme]:
    for first in range(start, end, _LONGEST_RUN):
        text = run[first : min(end, first + _LONGEST_RUN)]
        morphemes = list(_tag(text, first, context))
        if not context and _is_misread(morphemes):
            last = max((m.end for m in morphemes if m.tag[0] != "J"), default=first + len(text))
            morphemes = [Morpheme(run[first:last], "NNP", first, last)]
        yield from morphemes


def _is_misread(morphemes: list[Morpheme]) -> bool:
    """MeCab spells a name that it does not know with scraps: 에어팟 is two interjections and 팟."""
    if len(morphemes) < 2:
        return False
    return morphemes[0].tag.startswith(_NEVER_FIRST) or any(m.tag == "IC" for m in morphemes)


def _tag(text: str, start: int, context: str) -> Iterator[Morpheme]:
    with _tagger_lock:
        lines = _tagger().parse(f"{_BEFORE} {context}{text} {_AFTER}").splitlines()[1:-2]
    start -= len(context)
    for line in lines:
        surface, features = line.split("\t")
        tag, *_, expression = features.split(",")
        end = start + len(surface)
        if surface != context:
            yield from _expand(surface, tag, expression, start, end)
        start = end


def _expand(surface: str, tag: str, expression: str, start: int, end: int) -> Iterator[Morpheme]:
    """Split a compound into its parts, and take an inflected form back to its stem."""
    if expression == "*":
        yield Morpheme(surface, tag.partition("+")[0], start, end)
        return
    parts = [(lemma, tag) for lemma, tag, *_ in (p.split("/") for p in expression.split("+"))]
    if "".join(lemma for lemma, _ in parts) == surface:
        yield from _in_a_row(parts, start)
    else:
        yield from (Morpheme(lemma, tag, start, end) for lemma, tag in parts)


def _in_a_row(parts: list[tuple[str, str]], start: int) -> Iterator[Morpheme]:
    for lemma, tag in parts:
        yield Morpheme(lemma, tag, start, start + len(lemma))
        start += len(lemma)


@cache
def _tagger() -> Any:
    import mecab_ko

    return mecab_ko.Tagger()
