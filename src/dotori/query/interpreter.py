"""Read one query: as typed, then respelled if need be, then relaxed if it finds nothing."""

from collections.abc import Collection, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from dotori.analysis import analyzer_for
from dotori.analysis.hangul import to_jamo
from dotori.model.conditions import EVERYTHING, Condition, Terms
from dotori.model.lazy import lazy
from dotori.model.requests import SearchRequest
from dotori.model.retrieval import Matches, Retrieval, Snapshot
from dotori.model.scope import Scope
from dotori.model.strategies import Strategy
from dotori.model.wording import Typos
from dotori.query.choices import Chooser
from dotori.query.planner import Plan, Planner
from dotori.query.relaxing import parts_to_drop
from dotori.query.spelling.guess import Lexicon
from dotori.query.spelling.speller import Respelling, Speller
from dotori.query.spelling.suspects import Evidence, suspects
from dotori.query.synonyms import Thesaurus
from dotori.query.syntax import Node, Text, parse

MAX_RESPELLED = 8
COMPLETION_LIMIT = 500

# A sentence often has a right word that no document holds, and that lies near some other word.
_SENTENCE_WORDS = 4
# A word that is its own stem, and this common, needs no second look.
_COMMON_DOCUMENTS = 20
_WHOLE = Scope()

Guesses = Mapping[int, Sequence[str]]


class Interpretation(NamedTuple):
    plan: Plan
    retrieval: Retrieval
    matches: Matches
    corrected: str | None = None
    dropped: tuple[str, ...] = ()


class Interpreter:
    """`blank` has the scoring, the filter and the boosts, and no words yet."""

    def __init__(
        self,
        snapshot: Snapshot,
        request: SearchRequest,
        scope: Scope,
        blank: Retrieval,
        strategy: Strategy,
        thesaurus: Thesaurus,
        completion_limit: int = COMPLETION_LIMIT,
    ) -> None:
        self.analyzer = analyzer_for(*snapshot.analysis)
        self._snapshot = snapshot
        self._request = request
        self._scope = scope
        self._blank = blank
        self._strategy = strategy
        self._thesaurus = thesaurus
        self._completion_limit = completion_limit

    def interpret(self, typos: Typos) -> Interpretation:
        query = self._request.query
        guesses: Guesses = {}
        found = self._read(query, guesses)
        respells = self._strategy.forgiving and self._request.typos and typos.enabled
        if respells and (respellings := self._respellings(found, typos)):
            query, guesses = self._respelled(query, respellings)
            found = self._read(query, guesses)._replace(corrected=query)
        if self._request.relax and not found.matches.count():
            parts = parts_to_drop(self._snapshot, found.plan, found.retrieval)
            relaxed = self._read(query, guesses, {part.start for part in parts})
            if parts and relaxed.matches.count():
                dropped = tuple(query[part.start : part.end] for part in parts)
                return relaxed._replace(corrected=found.corrected, dropped=dropped)
        return found

    def _read(self, query: str, guesses: Guesses, dropped: Collection[int] = ()) -> Interpretation:
        request, strategy = self._request, self._strategy
        node: Node = Text(query) if request.syntax == "plain" else parse(query, self._is_field)
        chooser = Chooser(
            self.analyzer,
            self._snapshot,
            self._thesaurus if strategy.forgiving else None,
            guesses,
            len(query) if request.prefix else None,
            self._completion_limit,
        )
        planner = Planner(chooser, strategy, self._idfs, request.needs_every_word, dropped)
        plan = planner.plan(query, node)
        condition = None if plan.is_any_clause else plan.condition
        retrieval = Retrieval(plan.clauses.weights, condition, *self._blank[2:])
        return Interpretation(plan, retrieval, self._snapshot.match(retrieval))

    def _is_field(self, name: str) -> bool:
        return name in self._snapshot.fields and name in self._scope.visible

    def _idfs(self, clauses: Sequence[Terms]) -> list[float]:
        retrieval = Retrieval(dict.fromkeys(clauses, 1.0), None, self._blank.scoring)
        return list(map(self._snapshot.match(retrieval).idf, clauses))

    def _respellings(self, typed: Interpretation, typos: Typos) -> list[Respelling]:
        request = self._request
        # Where every word is needed, an unknown one finds nothing, so any guess beats none.
        wary = _is_sentence(typed.plan) and not request.needs_every_word
        unknown = list(islice(suspects(typed.plan.parts, self._evidence(typed)), MAX_RESPELLED))
        if not unknown:
            return []
        vocabularies = [self._snapshot.vocabulary]
        vocabularies += [self._thesaurus.vocabulary] if self._thesaurus else []
        lexicon = Lexicon(vocabularies, typos)
        speller = Speller(lexicon, self.analyzer, self._thesaurus, typed.matches)
        typing_at = len(request.query) if request.prefix else None
        found = (speller.respell(request.query, s, wary, s.end == typing_at) for s in unknown)
        return [respelling for respelling in found if respelling]

    def _evidence(self, typed: Interpretation) -> Evidence:
        # The vocabulary has hidden documents' words too, so a narrower scope may not ask it.
        trusts_stems = self._scope != _WHOLE or _is_sentence(typed.plan)

        def exists(condition: Condition) -> bool:
            """A word that only the request's own filter hides is still a known word."""
            unfiltered = self._blank.filter is self._scope.filter
            return (typed.matches if unfiltered else self._visible).exists(condition)

        def holds(term: str) -> bool:
            terms = Terms((term,))
            counted = self._scope.filter is None and typed.matches.documents_holding(terms) > 0
            return counted or exists(terms)

        def spells(word: str) -> bool:
            if trusts_stems or typed.matches.documents_holding(Terms((word,))) >= _COMMON_DOCUMENTS:
                return True
            return self._snapshot.vocabulary.counts([to_jamo(word)]) != [0]

        return Evidence(holds, exists, spells)

    def _respelled(self, query: str, respellings: Sequence[Respelling]) -> tuple[str, Guesses]:
        text, done = "", 0
        guesses: dict[int, Sequence[str]] = {}
        for start, end, best, runners_up in respellings:
            text += query[done:start]
            words = self.analyzer.words(best)
            guesses |= {len(text) + word.start: () if words[1:] else runners_up for word in words}
            text, done = text + best, end
        return text + query[done:], guesses

    @lazy
    def _visible(self) -> Matches:
        retrieval = Retrieval({}, EVERYTHING, self._blank.scoring, self._scope.filter)
        return self._snapshot.match(retrieval)


def _is_sentence(plan: Plan) -> bool:
    """An English stop word counts for half: "cheap jakcet for sale" is no sentence."""
    words = (part.choice.words[0] for part in plan.parts)
    return sum(0.5 if w.stop and w.text.isascii() else 1 for w in words) >= _SENTENCE_WORDS
