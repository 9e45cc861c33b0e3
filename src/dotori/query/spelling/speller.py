"""Choose among the guesses for a word, by their likelihood and by the query's other words."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from dotori.analysis import Analyzer
from dotori.analysis.hangul import is_hangul, to_jamo
from dotori.analysis.normal import fold
from dotori.model.conditions import Condition, all_of
from dotori.model.lazy import lazy
from dotori.model.retrieval import Candidates, Matches
from dotori.query.readings import phrase_condition, terms_of, word_condition
from dotori.query.spelling import edits, korean
from dotori.query.spelling.guess import Guess, Lexicon, ranked
from dotori.query.spelling.inflections import better_spellings
from dotori.query.spelling.slips import LIKELY_COST, SAME_SOUND
from dotori.query.spelling.suspects import Known, Suspect
from dotori.query.synonyms import Thesaurus

_STRAY_OCCURRENCES = 2
"""A word as rare as this may be a misspelling itself."""
_RUNNERS_UP = 4
_MOST_VERIFIED = 20
_CONTEXT_DOCUMENTS = 30
_CONTEXT_WORTH = 5.0
"""In nats: what a guess gains from being in the best document for the other words."""

_NAME_DOUBT = 4.0
_NEEDED_SURPLUS = 2.5


class Respelling(NamedTuple):
    start: int
    end: int
    text: str
    runners_up: Sequence[str]


def rounds_of_guesses(lexicon: Lexicon, typed: str, typing: bool) -> Iterator[list[Guess]]:
    """Each the likeliest first. The second costs far more, and is seldom needed."""
    word = fold(typed)
    close = [
        *edits.near(lexicon, word, 1),
        *korean.other_layout(lexicon, typed, typing),
        *korean.initials(lexicon, word, typing),
        *korean.finished(lexicon, word, typing=False),
    ]
    if any(g.cost <= LIKELY_COST and g.occurrences > _STRAY_OCCURRENCES for g in close):
        yield ranked(close)
        close = []
    far = [
        *edits.near(lexicon, word, 2),
        *edits.split(lexicon, word),
        *korean.other_layout_with_slip(lexicon, typed),
        *(edits.near_the_start(lexicon, word) if typing else ()),
    ]
    yield ranked(close + far)


class Speller:
    """Lives for one query. `matches` is that of the query as it was typed."""

    def __init__(
        self, lexicon: Lexicon, analyzer: Analyzer, thesaurus: Thesaurus, matches: Matches
    ) -> None:
        self._lexicon = lexicon
        self._analyzer = analyzer
        self._thesaurus = thesaurus
        self._matches = matches

    def respell(self, query: str, suspect: Suspect, wary: bool, typing: bool) -> Respelling | None:
        typed = normalize("NFC", query[suspect.start : suspect.end])
        for guesses in self._rounds(typed, suspect.known, typing):
            found = self._found(guesses, suspect.field)
            if found and wary and len(self._context.keys):
                found = [(g, c) for g, c in found if self._is_beyond_doubt(typed, g, c)]
            # A known stem is part of the context itself, and would only vote for its neighbours.
            if len(found) > 1 and suspect.known is not Known.STEM:
                found.sort(key=lambda f: -f[0].likelihood - _CONTEXT_WORTH * self._support(f[1]))
            if found:
                best, *others = (guess.text for guess, _ in found)
                others += [typed] if suspect.known is Known.STEM else []
                return Respelling(suspect.start, suspect.end, best, others)
        return None

    def _rounds(self, typed: str, known: Known, typing: bool) -> Iterator[list[Guess]]:
        """The more of a word is known, the likelier a guess must be to replace it."""
        lexicon, word, words = self._lexicon, fold(typed), self._analyzer.words
        if known is Known.CODE:
            guesses = korean.other_layout(lexicon, typed, typing=False)
            yield ranked(guess for guess in guesses if guess.cost <= korean.ON_PURPOSE)
        elif known is Known.STEM and is_hangul(word):
            yield ranked(g for g in edits.near(lexicon, word, 1) if g.cost <= SAME_SOUND)
        elif known is Known.STEM:
            if near := ranked(edits.near(lexicon, word, 1)):
                yield better_spellings(lexicon, self._analyzer.stem, word, near)
        else:
            terms = terms_of(words(typed))
            for round in rounds_of_guesses(lexicon, typed, typing):
                yield [
                    guess
                    for guess in round[:_MOST_VERIFIED]
                    if known is Known.NOTHING or guess.cost <= LIKELY_COST or guess.is_phrase
                    if not is_hangul(word)
                    or guess.is_phrase
                    or terms_of(words(guess.text)) != terms
                ]

    def _found(self, guesses: list[Guess], field: str | None) -> list[tuple[Guess, Condition]]:
        """The likeliest guesses that this reader's documents hold, and those not far behind."""
        found: list[tuple[Guess, Condition]] = []
        for guess in islice(guesses, _MOST_VERIFIED):
            far_behind = found and guess.likelihood < found[0][0].likelihood - _CONTEXT_WORTH
            if far_behind or len(found) > _RUNNERS_UP:
                break
            words = self._analyzer.words(guess.text)
            if guess.is_phrase and words:
                condition = phrase_condition(words, field)
            else:
                condition = all_of(word_condition(word, field) for word in words)
            has_synonym = words and self._thesaurus.at(words, 0)[0] == len(words)
            if has_synonym or (words and self._matches.exists(condition)):
                found.append((guess, condition))
        return found

    def _is_beyond_doubt(self, typed: str, guess: Guess, condition: Condition) -> bool:
        """The longer a word, the less likely it is to lie near another by chance."""
        if guess.cost <= korean.ON_PURPOSE:
            return len(to_jamo(typed)) > 3
        # A syllable says about as much as two letters do, and capitals suggest a name.
        letters = 2 * len(edits.PARTICLE.sub("", typed)) if is_hangul(typed) else len(typed)
        surplus = letters - guess.cost - _NAME_DOUBT * (typed[1:] != typed[1:].lower())
        return surplus + _CONTEXT_WORTH * self._support(condition) ** 2 >= _NEEDED_SURPLUS

    def _support(self, condition: Condition) -> float:
        """How well the best document that holds a guess matches the other words, from 0 to 1."""
        scores = self._context.scores
        holding = scores[self._matches.passing(condition, self._context)]
        return float(holding[0] / scores[0]) if len(holding) and scores[0] else 0.0

    @lazy
    def _context(self) -> Candidates:
        return self._matches.leaders(_CONTEXT_DOCUMENTS)
