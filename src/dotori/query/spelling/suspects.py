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
from dotori.query.spelling.edits import PARTICLE

LONGEST_WORD = 30

_UNSPACED = regex.compile(f"[{UNSPACED}]")


class Suspect(NamedTuple):
    start: int
    end: int
    field: str | None
    has_known_parts: bool = False
    """Whether documents hold each of its morphemes, though not together as they stand here."""


class Evidence(NamedTuple):
    """What the documents that a reader may see have in them."""

    holds: Callable[[str], bool]
    """For a term of the query."""
    exists: Callable[[Condition], bool]


def suspects(parts: Sequence[Part], evidence: Evidence) -> Iterator[Suspect]:
    """Phrases, numbers and codes stay exact, and so does a word with a synonym or a completion."""
    for run in _runs(parts):
        _, end, text, choice, *_ = run[-1]
        word, suspect = choice.words[0], Suspect(run[0].start, end, text.field)
        exact = text.quoted or text.prefix or not word.text.isalpha() or _UNSPACED.match(word.text)
        if exact or choice.kind in ("synonym", "joined") or end - suspect.start > LONGEST_WORD:
            continue
        if len(run) > 1:
            yield suspect
            continue
        is_filler = word.stop and (len(parts) > 1 or not is_hangul(word.text))
        if is_filler or (choice.conditions and evidence.exists(any_of(choice.conditions))):
            continue
        if word.tokens[-1].kind is Kind.GRAM and len(choice.words) == 1:
            held = [evidence.holds(part.term) for part in word.of_kind(Kind.WORD)] or [False]
            if not _is_known_korean(word, all(held), evidence):
                yield suspect._replace(has_known_parts=all(held))
        elif len(choice.words) > 1 or not evidence.holds(word.tokens[0].term):
            yield suspect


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


def _is_known_korean(word: Word, parts_are_held: bool, evidence: Evidence) -> bool:
    """MeCab spells what it does not know with one-syllable scraps, and documents hold those."""
    spans = morpheme_spans(word)
    if not any(end - start == 1 for start, end in spans):
        return parts_are_held or evidence.exists(word_condition(word, None))
    ending = word.text[spans[-1][1] :]
    if PARTICLE.fullmatch(ending):
        if parts_are_held and len(spans) == 1:
            return True
        return evidence.exists(syllable_condition(word, spans[-1][1]))
    return evidence.exists(syllable_condition(word, len(word.text)))
