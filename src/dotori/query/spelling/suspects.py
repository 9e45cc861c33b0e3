"""Which words of a query may be misspelt, and how much of each the collection knows."""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

import regex

from dotori.analysis import Kind, Word
from dotori.analysis.alphabetic import UNSPACED
from dotori.analysis.hangul import is_hangul, morpheme_spans
from dotori.model.conditions import Condition, any_of
from dotori.query.planner import Part
from dotori.query.readings import syllable_condition, word_condition
from dotori.query.spelling.edits import PARTICLE

LONGEST_WORD = 30

_UNSPACED = regex.compile(f"[{UNSPACED}]")
_WORD_AND_NUMBER = re.compile("[0-9]*([a-z]{4,})[0-9]*")
_SHORTEST_HYPHENATED = 4
"""A shorter part, as in USB-C, is more often a code's than a word."""


class Known(Enum):
    NOTHING = auto()
    PARTS = auto()
    """Each of its morphemes, though not together."""
    STEM = auto()
    """It finds documents, though none spells it this way."""
    CODE = auto()
    """It touches a number, so it stays exact unless the keyboard was in the wrong layout."""


class Suspect(NamedTuple):
    start: int
    end: int
    field: str | None
    known: Known = Known.NOTHING


class Evidence(NamedTuple):
    """What the documents that a reader may see have in them."""

    holds: Callable[[str], bool]
    """For a term of the query."""
    exists: Callable[[Condition], bool]
    spells: Callable[[str], bool]
    """For a word whose terms are held."""


def suspects(parts: Sequence[Part], evidence: Evidence) -> Iterator[Suspect]:
    for run in _runs(parts):
        part, word = run[-1], run[-1].choice.words[0]
        whole = Suspect(run[0].start, part.end, part.text.field)
        if whole.end - whole.start > LONGEST_WORD or _stays_exact(part):
            continue
        if len(run) > 1:
            yield whole
        elif _is_filler(word, parts) or _has_another_way(part, evidence):
            continue
        elif len(part.choice.words) > 1:
            yield whole
        elif word.tokens[-1].kind is not Kind.GRAM:
            yield from _in_letters(word, whole, evidence)
        elif known := _known_of_syllables(word, evidence):
            yield whole._replace(known=known)


def _runs(parts: Sequence[Part]) -> list[list[Part]]:
    """Syllables and loose letters with no space between, as in 메ㅔㅣㄷ, are one typed word."""
    runs: list[list[Part]] = []
    for part in parts:
        before = runs[-1][-1] if runs else None
        if before and before.end == part.start and _is_korean(before) and _is_korean(part):
            runs[-1].append(part)
        else:
            runs.append([part])
    return runs


def _is_korean(part: Part) -> bool:
    return is_hangul(part.choice.words[0].text)


def _stays_exact(part: Part) -> bool:
    if part.text.quoted or part.text.prefix or part.choice.kind in ("synonym", "joined"):
        return True
    text = part.choice.words[0].text
    return not text.isascii() and bool(_UNSPACED.match(text))


def _is_filler(word: Word, parts: Sequence[Part]) -> bool:
    """Hangul that seems to be all endings is more likely a slip, if it is the whole query."""
    return word.stop and (len(parts) > 1 or not is_hangul(word.text))


def _has_another_way(part: Part, evidence: Evidence) -> bool:
    return bool(part.choice.conditions) and evidence.exists(any_of(part.choice.conditions))


def _in_letters(word: Word, whole: Suspect, evidence: Evidence) -> Iterator[Suspect]:
    """A plain word, the letters of dkdlvhs15, or the parts of noise-cancleling."""

    def within(start: int, end: int, known: Known = Known.NOTHING) -> Suspect:
        return Suspect(whole.start + start, whole.start + end, whole.field, known)

    first = word.tokens[0]
    if word.text.isalpha():
        if not evidence.holds(first.term):
            yield within(first.start, first.end)
        elif not evidence.spells(word.text):
            yield within(first.start, first.end, Known.STEM)
    elif letters := _WORD_AND_NUMBER.fullmatch(word.text):
        if not evidence.holds(first.term):
            yield within(*letters.span(1), Known.CODE)
    elif word.text.replace("-", "").isalpha() and not evidence.exists(word_condition(word, None)):
        for token in word.of_kind(Kind.WORD):
            if len(token.spelling) >= _SHORTEST_HYPHENATED and not evidence.holds(token.term):
                yield within(token.start, token.end)


def _known_of_syllables(word: Word, evidence: Evidence) -> Known | None:
    """None for a Korean word that is known in full."""
    spans = morpheme_spans(word)
    parts_are_held = bool(spans) and all(evidence.holds(m.term) for m in word.of_kind(Kind.WORD))
    has_particle = bool(spans and PARTICLE.fullmatch(word.text[spans[-1][1] :]))
    stem = word.text[: spans[-1][1]] if has_particle else word.text

    def is_written() -> bool:
        return evidence.exists(syllable_condition(word, len(stem)))

    if all(end - start > 1 for start, end in spans):
        if parts_are_held:
            return None if len(stem) < 3 or evidence.spells(stem) or is_written() else Known.STEM
        return None if evidence.exists(word_condition(word, None)) else Known.NOTHING
    # MeCab spells what it does not know with one-syllable scraps, and documents hold those.
    if (parts_are_held and has_particle and len(spans) == 1) or is_written():
        return None
    return Known.PARTS if parts_are_held and len(stem) > 2 else Known.NOTHING
