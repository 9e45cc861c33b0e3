"""Give each stretch of a query the other ways in which a document may say it."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress, pairwise
from typing import Literal, NamedTuple

from dotori.analysis import Analyzer, Word
from dotori.analysis.hangul import is_hangul, to_jamo
from dotori.model.conditions import Condition
from dotori.model.retrieval import Snapshot
from dotori.query.prefixes import completions, unfinished
from dotori.query.readings import reading_condition, sole_term, terms_of
from dotori.query.synonyms import Thesaurus
from dotori.query.syntax import Text

RESPELLED_WEIGHT = 0.7
"""Keeps a word that was guessed below one that was typed."""

# Two words are also sought as one if that is written this often, against the rarer of the two.
_USUAL_SHARE = 0.2
_LETTERS_AND_DIGITS = re.compile(r"([a-z]{2,})([0-9]+)|([0-9]+)([a-z]{2,})")


class Choice(NamedTuple):
    words: Sequence[Word]
    """As typed, or as respelled."""
    terms: Sequence[str] = ()
    """Alternatives of one term each."""
    readings: Sequence[Sequence[Word]] = ()
    """Alternatives of several terms each."""
    conditions: Sequence[Condition] = ()
    """What matches any of the alternatives."""
    kind: Literal["typed", "synonym", "joined", "guess", "prefix"] = "typed"
    weight: float = 1.0


class Chooser(NamedTuple):
    analyzer: Analyzer
    snapshot: Snapshot
    thesaurus: Thesaurus | None
    """None takes each word at its face value."""
    guesses: Mapping[int, Sequence[str]]
    """For each respelled word, by its place in the query: the less likely spellings."""
    typing_at: int | None = None
    """The end of the query, if its last word is still being typed."""
    completion_limit: int = 500

    def choices(self, text: Text, words: Sequence[Word]) -> list[Choice]:
        typing = text.start + words[-1].end == self.typing_at
        if not (typing or text.prefix):
            return self._finished(text, words)
        open_words = words[-unfinished(words) :] if typing else words[-1:]
        found = [] if text.prefix else self._finished(text, words)
        # A synonym or a join that ends the query shows that its last word is whole.
        if found and len(found[-1].words) > 1:
            return found
        last = found[-1] if found and len(open_words) == 1 else Choice(open_words)
        limit = self.completion_limit if typing else None
        terms, conditions = completions(self.snapshot, open_words, text.field, limit)
        completed = last._replace(
            terms=[*terms, *last.terms], conditions=[*last.conditions, *conditions], kind="prefix"
        )
        return [*self._finished(text, words[: -len(open_words)]), completed]

    def _finished(self, text: Text, words: Sequence[Word]) -> list[Choice]:
        if self.thesaurus is None:
            return [Choice([word]) for word in words]
        found, first = [], 0
        joins = self._joins(words)
        while first < len(words):
            count, others = self.thesaurus.at(words, first) if self.thesaurus else (0, [])
            choice = Choice(words[first : first + max(count, 1)], kind="synonym")
            guesses = self.guesses.get(text.start + words[first].start)
            if not count and first in joins:
                choice, others = Choice(words[first : first + 2], kind="joined"), [joins[first]]
            elif not count and (code := _LETTERS_AND_DIGITS.fullmatch(words[first].text)):
                others = [" ".join(filter(None, code.groups()))]
            elif not count:
                choice, others = choice._replace(kind="guess"), list(guesses or ())
            choice = self._with(choice, others, text.field) if others else Choice(choice.words)
            found.append(choice if guesses is None else choice._replace(weight=RESPELLED_WEIGHT))
            first += len(choice.words)
        return found

    def _with(self, choice: Choice, others: Sequence[str], field: str | None) -> Choice:
        typed = terms_of(choice.words)
        readings = [r for r in map(self.analyzer.words, others) if r and terms_of(r) != typed]
        return choice._replace(
            terms=[term for reading in readings if (term := sole_term(reading))],
            readings=[reading for reading in readings if not sole_term(reading)],
            conditions=[reading_condition(reading, field) for reading in readings],
        )

    def _joins(self, words: Sequence[Word]) -> dict[int, str]:
        """The neighbours that documents also write as one word, by the place of the first."""
        pairs = [(place, a, b, a.text + b.text) for place, (a, b) in enumerate(pairwise(words))]
        found = {
            place: text
            for place, _, _, text in pairs
            if _LETTERS_AND_DIGITS.fullmatch(text) and self.snapshot.terms_between(text, f"{text} ")
        }
        if pairs := [pair for pair in pairs if _may_be_one_word(pair[1], pair[2])]:
            count = self.snapshot.vocabulary.counts
            joined = count([to_jamo(text) for *_, text in pairs])
            for (place, a, b, text), together in compress(zip(pairs, joined, strict=True), joined):
                usual = together >= _USUAL_SHARE * min(count([to_jamo(a.text), to_jamo(b.text)]))
                if usual and terms_of(self.analyzer.words(text)) != terms_of([a, b]):
                    found[place] = text
        return found


def _may_be_one_word(first: Word, second: Word) -> bool:
    if is_hangul(first.text):
        return is_hangul(second.text)
    return (first.text + second.text).isalpha() and not (first.stop or second.stop)
