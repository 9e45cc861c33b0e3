"""Which words of a query the collection does not know."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import regex

from dotori.analysis import Kind, Word
from dotori.analysis.alphabetic import UNSPACED
from dotori.analysis.hangul import is_hangul, morpheme_spans
from dotori.model.conditions import Condition, any_of
from dotori.query.planner import Part
from dotori.query.readings import syllable_condition, word_condition

LONGEST_WORD = 30

_UNSPACED = regex.compile(f"[{UNSPACED}]")


class Suspect(NamedTuple):
    start: int
    end: int
    field: str | None


class Evidence(NamedTuple):
    """What the documents that a reader may see have in them."""

    holds: Callable[[str], bool]
    """For a term of the query."""
    exists: Callable[[Condition], bool]


def suspects(parts: Sequence[Part], evidence: Evidence) -> Iterator[Suspect]:
    """Phrases, numbers and codes stay exact, and so does a word with a synonym or a completion."""
    for run in _runs(parts):
        start, end, text, choice, *_ = run[-1]
        word = choice.words[0]
        if (
            text.quoted
            or choice.kind in ("synonym", "joined")
            or (text.prefix and choice.kind == "prefix")
        ):
            continue
        if not word.text.isalpha() or end - run[0].start > LONGEST_WORD:
            continue
        if len(run) > 1 or len(choice.words) > 1:
            known = len(run) == 1 and evidence.exists(any_of(choice.conditions))
        elif word.stop and (len(parts) > 1 or not is_hangul(word.text)):
            known = True
        else:
            known = _is_known(word, evidence) or (
                bool(choice.conditions) and evidence.exists(any_of(choice.conditions))
            )
        if not known:
            yield Suspect(run[0].start, end, text.field)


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


def _is_known(word: Word, evidence: Evidence) -> bool:
    if word.tokens[-1].kind is not Kind.GRAM:
        # A pair of Chinese or Japanese characters is no word to respell.
        return evidence.holds(word.tokens[0].term) or bool(_UNSPACED.match(word.text))
    parts = word.of_kind(Kind.WORD)
    # MeCab spells what it does not know with scraps, and some document holds each of those.
    if len(word.text) > 1 and any(end - start == 1 for start, end in morpheme_spans(word)):
        is_verb = len(parts) == 1 and len(word.text) > 2 and word.text[-1] in "다요고는나까"
        return evidence.exists(word_condition(word, None) if is_verb else syllable_condition(word))
    if parts and all(evidence.holds(part.term) for part in parts):
        return True
    return evidence.exists(word_condition(word, None))
