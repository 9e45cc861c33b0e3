"""Give each stretch of a query the other ways in which a document may say it."""

import re
from collections.abc import Mapping, Sequence
from itertools import compress, pairwise
from typing import Literal, NamedTuple

from dotori.analysis import Analyzer, Kind, Word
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

ChoiceKind = Literal["typed", "synonym", "joined", "parted", "guess", "prefix"]


class Choice(NamedTuple):
    words: Sequence[Word]
    """As typed, or as respelled."""
    terms: Sequence[str] = ()
    """Alternatives of one term each."""
    readings: Sequence[Sequence[Word]] = ()
    """Alternatives of several terms each."""
    conditions: Sequence[Condition] = ()
    """What matches any of the alternatives."""
    kind: ChoiceKind = "typed"
    weight: float = 1.0

    @property
    def is_plain(self) -> bool:
        """Whether it is one word of one term, with no other way to say it."""
        tokens = self.words[0].tokens
        is_simple = len(self.words) == len(tokens) == 1 and tokens[0].kind is Kind.WORD
        return is_simple and self.kind == "typed"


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
        if text.prefix:
            starred = self._completed(Choice(words[-1:]), text.field, limit=None)
            return [*self._finished(text, words[:-1]), starred]
        found = self._finished(text, words)
        # A synonym or a join that ends the query shows that its last word is whole.
        if text.start + words[-1].end != self.typing_at or len(found[-1].words) > 1:
            return found
        if (count := unfinished(words)) > 1:
            found = [*self._finished(text, words[:-count]), Choice(words[-count:])]
        before = words[-count - 1] if len(words) > count else None
        return [*found[:-1], self._completed(found[-1], text.field, self.completion_limit, before)]

    def _completed(
        self, choice: Choice, field: str | None, limit: int | None, before: Word | None = None
    ) -> Choice:
        terms, conditions = completions(self.snapshot, choice.words, field, limit)
        if before and is_hangul(before.text) and is_hangul(choice.words[0].text):
            # 스타 워 may be on its way to 스타워즈.
            joined = completions(self.snapshot, [before, *choice.words], field, limit)
            conditions += joined.conditions
        return choice._replace(
            terms=[*terms, *choice.terms],
            conditions=[*choice.conditions, *conditions],
            kind="prefix",
        )

    def _finished(self, text: Text, words: Sequence[Word]) -> list[Choice]:
        if self.thesaurus is None:
            return [Choice([word]) for word in words]
        found, first = [], 0
        joins = self._joins(words)
        while first < len(words):
            guesses = self.guesses.get(text.start + words[first].start)
            kind, count, others = self._other_ways(words, first, joins, guesses or ())
            choice = Choice(words[first : first + count])
            if others:
                choice = self._with(choice._replace(kind=kind), others, text.field)
            found.append(choice if guesses is None else choice._replace(weight=RESPELLED_WEIGHT))
            first += count
        return found

    def _other_ways(
        self, words: Sequence[Word], first: int, joins: Mapping[int, str], guesses: Sequence[str]
    ) -> tuple[ChoiceKind, int, Sequence[str]]:
        """Of what kind they are, how many words from the first they stand for, and their texts."""
        if self.thesaurus and (synonyms := self.thesaurus.at(words, first))[0]:
            return "synonym", *synonyms
        if first in joins:
            return "joined", 2, [joins[first]]
        if code := _LETTERS_AND_DIGITS.fullmatch(words[first].text):
            return "parted", 1, [" ".join(filter(None, code.groups()))]
        return "guess", 1, guesses if words[first].text.isalpha() else ()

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
