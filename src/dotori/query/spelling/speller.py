"""Choose among the guesses for a word, by their likelihood and by the query's other words."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from unicodedata import normalize

from dotori.analysis import Analyzer
from dotori.analysis.hangul import is_hangul, to_jamo
from dotori.model.conditions import Condition, all_of
from dotori.model.lazy import lazy
from dotori.model.retrieval import Candidates, Matches
from dotori.query.readings import phrase_condition, word_condition
from dotori.query.spelling import edits, korean
from dotori.query.spelling.guess import Guess, Lexicon
from dotori.query.spelling.rounds import rounds_of_guesses
from dotori.query.spelling.suspects import Known, Suspect
from dotori.query.synonyms import Thesaurus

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
        rounds = rounds_of_guesses(self._lexicon, self._analyzer, typed, suspect.known, typing)
        for guesses in rounds:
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

    def _found(self, guesses: Iterator[Guess], field: str | None) -> list[tuple[Guess, Condition]]:
        """The likeliest guesses that this reader's documents hold, and those not far behind."""
        found: list[tuple[Guess, Condition]] = []
        for guess in islice(guesses, _MOST_VERIFIED):
            far_behind = found and guess.likelihood < found[0][0].likelihood - _CONTEXT_WORTH
            if far_behind or len(found) > _RUNNERS_UP:
                break
            if not (words := self._analyzer.words(guess.text)):
                continue
            if guess.is_phrase:
                condition = phrase_condition(words, field)
            else:
                condition = all_of(word_condition(word, field) for word in words)
            if self._thesaurus.at(words, 0)[0] == len(words) or self._matches.exists(condition):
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
