"""Runs of Hangul syllables, as content morphemes and as bigrams.

A run is analysed without its real neighbours. The same word then gives the same terms in a query
and in any document, and a bulk load asks MeCab once for each distinct word.
"""

import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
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


Placed = tuple[str, int, int]
"""A lemma, its start and its end."""
Content = tuple[Placed, ...]
"""The morphemes that mean something by themselves."""


class _Node(NamedTuple):
    """One line of MeCab's answer. Offsets count from its own start."""

    size: int
    morphemes: tuple[Morpheme, ...]
    content: Content
    is_interjection: bool


def grams_of(run: str) -> list[str]:
    """The terms of each two syllables, or of the only one."""
    if len(run) <= 2:
        return [GRAM_MARK + run]
    return [GRAM_MARK + run[start : start + 2] for start in range(len(run) - 1)]


class KoreanAnalyzer:
    def __init__(self, user_words: Sequence[str]) -> None:
        self._user_words = {entry.replace(" ", ""): entry.split() for entry in user_words}
        longest_first = sorted(self._user_words, key=len, reverse=True)
        self._user_pattern = re.compile("|".join(longest_first)) if user_words else None

    def word(self, run: str, after: str = "") -> Word:
        """Analyse a run. `after` is the last character of a word that it is attached to."""
        content = [
            Token(lemma, Kind.WORD, start, start, end, lemma)
            for lemma, start, end in self.content(run, after)
        ]
        grams = [
            Token(term, Kind.GRAM, start, start, start + len(term) - 1, term[1:])
            for start, term in enumerate(grams_of(run))
        ]
        return Word(run, 0, 0, len(run), (*content, *grams), len(run), stop=not content)

    def content(self, run: str, after: str) -> Content:
        context = "1" if after.isdigit() else "A" if after else ""
        if self._user_pattern is None and len(run) <= _LONGEST_RUN:
            return _parse(run, context)
        found: list[Placed] = []
        done = 0
        for known in self._user_pattern.finditer(run) if self._user_pattern else ():
            found += _parse_span(run, done, known.start(), context)
            parts = [(part, "NNP") for part in self._user_words[known[0]]]
            found += _content_of(_in_a_row(parts, known.start()))
            done, context = known.end(), "A"
        return (*found, *_parse_span(run, done, len(run), context))


def _parse_span(run: str, start: int, end: int, context: str) -> list[Placed]:
    found = []
    for first in range(start, end, _LONGEST_RUN):
        content = _parse(run[first : min(end, first + _LONGEST_RUN)], context)
        found += [(lemma, first + begins, first + ends) for lemma, begins, ends in content]
    return found


# The same particles follow many numbers and Latin words.
@lru_cache(maxsize=2_000)
def _parse(text: str, context: str) -> Content:
    with _tagger_lock:
        lines = _tagger().parse(f"{_BEFORE} {context}{text} {_AFTER}").split("\n")[1:-3]
    nodes = list(map(_node, lines))
    found: list[Placed] = []
    at, has_interjection = -len(context), False
    for size, _, content, is_interjection in nodes:
        for lemma, start, end in content:
            found.append((lemma, at + start, at + end))
        at += size
        has_interjection |= is_interjection
    if not context and _is_misread(nodes, has_interjection):
        size = _size_before_particles(nodes)
        return ((text[:size], 0, size),)
    return tuple(found)


def _is_misread(nodes: list[_Node], has_interjection: bool) -> bool:
    """MeCab spells a name that it does not know with scraps: 에어팟 is two interjections and 팟."""
    if not nodes or len(nodes) == len(nodes[0].morphemes) == 1:
        return False
    return has_interjection or nodes[0].morphemes[0].tag.startswith(_NEVER_FIRST)


def _size_before_particles(nodes: list[_Node]) -> int:
    size = at = 0
    for node in nodes:
        size = max([size, *(at + m.end for m in node.morphemes if m.tag[0] != "J")])
        at += node.size
    return size or at


@lru_cache(maxsize=50_000)
def _node(line: str) -> _Node:
    surface, features = line.split("\t")
    # A few of the dictionary's entries end in a space, and so take the one after the run.
    surface = surface.rstrip()
    tag, expression = features[: features.index(",")], features[features.rindex(",") + 1 :]
    morphemes = _expand(surface, tag, expression.replace(" ", ""))
    is_interjection = "IC" in [morpheme.tag for morpheme in morphemes]
    return _Node(len(surface), morphemes, tuple(_content_of(morphemes)), is_interjection)


def _content_of(morphemes: Iterable[Morpheme]) -> list[Placed]:
    return [
        (lemma, start, end)
        for lemma, tag, start, end in morphemes
        if lemma and tag in _CONTENT and lemma not in _EMPTY_WORDS.get(tag, ())
    ]


def _expand(surface: str, tag: str, expression: str) -> tuple[Morpheme, ...]:
    """Split a compound into its parts, and take an inflected form back to its stem."""
    if expression == "*":
        return (Morpheme(surface, tag.partition("+")[0], 0, len(surface)),)
    parts = [(lemma, tag) for lemma, tag, *_ in (p.split("/") for p in expression.split("+"))]
    if "".join(lemma for lemma, _ in parts) == surface:
        return tuple(_in_a_row(parts, 0))
    return tuple(Morpheme(lemma, tag, 0, len(surface)) for lemma, tag in parts)


def _in_a_row(parts: list[tuple[str, str]], start: int) -> Iterator[Morpheme]:
    for lemma, tag in parts:
        yield Morpheme(lemma, tag, start, start + len(lemma))
        start += len(lemma)


@cache
def _tagger() -> Any:
    import mecab_ko

    return mecab_ko.Tagger()
