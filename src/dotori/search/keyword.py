"""Rank by words: the index's score, lifted by signals, and then by proximity."""

from collections import Counter
from collections.abc import Callable
from copy import copy
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dotori.analysis import Analyzer
from dotori.model.conditions import Condition, Keys, Phrase, Terms, all_of, any_of
from dotori.model.explanation import Explanation
from dotori.model.retrieval import Candidates, Matches, Retrieval, Snapshot
from dotori.model.scope import Visible
from dotori.query.planner import Plan
from dotori.ranking import proximity
from dotori.ranking.signals import SignalBoosts
from dotori.results.highlighter import Highlighter
from dotori.results.marks import Marker, sought_in
from dotori.search.windows import adding_up


class KeywordRanking:
    def __init__(
        self,
        snapshot: Snapshot,
        plan: Plan,
        retrieval: Retrieval,
        matches: Matches,
        proximity_weight: float,
        boosts: SignalBoosts | None,
        visible: Visible,
    ) -> None:
        self.matches = matches
        self._snapshot = snapshot
        self._plan = plan
        self._retrieval = retrieval
        self._pairs = plan.clauses.pairs() if proximity_weight else []
        self._proximity_weight = proximity_weight
        self._rescored: list[tuple[NDArray[np.int64], NDArray[np.float64]]] = []
        self._boosts = boosts
        self._visible = visible

    def matching(self, condition: Condition) -> Self:
        """The same scores, for the documents that meet another condition."""
        other = copy(self)
        other._retrieval = self._retrieval._replace(condition=condition)
        other.matches = self._snapshot.match(other._retrieval)
        return other

    def also_matching(self, others: Keys) -> Self:
        own = self._retrieval.condition or self._plan.condition
        return self.matching(any_of([own, others])) if others.keys else self

    def ideal_score(self) -> float:
        """What a document of average length would score with each word of the query once."""
        clauses = self._retrieval.clauses
        return sum(weight * self.matches.idf(terms) for terms, weight in clauses.items())

    def top(self, count: int, within: Condition | None = None) -> Candidates:
        """The best matches, or the best of those that pass one more filter."""
        matches = self.matches
        if within is not None:
            filter = all_of(part for part in (self._retrieval.filter, within) if part is not None)
            matches = self._snapshot.match(self._retrieval._replace(filter=filter))
        if not self._pairs:
            return matches.top(count)
        best = matches.top(max(count, proximity.WINDOW))
        window = best.take(slice(proximity.WINDOW)) if count > proximity.WINDOW else best
        boosts = self._proximity_weight * proximity.proximity_scores(matches, self._pairs, window)
        self._rescored.append((window.keys, boosts))
        # No boost is negative, so the window stays ahead of everything after it.
        best.scores[: len(boosts)] += boosts
        return best.take(np.lexsort((best.keys, -best.scores))[:count])

    def explain(self, best: Candidates) -> list[Explanation]:
        boosts = self._boosts
        lifts = boosts.explain(self._snapshot.rows_of(best), self._visible) if boosts else None
        close = {
            k: b
            for both in self._rescored
            for k, b in zip(*(a.tolist() for a in both), strict=True)
        }
        explanations = []
        for index, (key, score) in enumerate(zip(*(a.tolist() for a in best[:2]), strict=True)):
            text = self.matches.explain(best.take(slice(index, index + 1)))
            parts = [text]
            for lift in lifts[index] if lifts else ():
                parts.append(Explanation(lift.name, lift.value * text.value, (), lift.details))
            if closeness := close.get(key):
                parts.append(Explanation("proximity", closeness))
            explanations.append(adding_up(parts, score))
        return explanations

    def highlighter(self, analyzer: Analyzer) -> Highlighter:
        return Highlighter(analyzer, *self._sought(), self._retrieval.scoring.weight)

    def text_scorer(self, analyzer: Analyzer) -> Callable[[str], float]:
        """BM25 for passages, which are all of about one length."""
        (sought, weights), k1 = self._sought(), self._retrieval.scoring.k1
        marker = Marker(analyzer, list(enumerate(sought)), weights)

        def score(text: str) -> float:
            (match,) = marker.matches([text])
            counts = Counter(number for _, _, number in match.marks) if match else {}
            return sum(weights[number] * tf / (tf + k1) for number, tf in counts.items())

        return score

    def _sought(self) -> tuple[list[Phrase], list[float]]:
        return weighted_phrases(self._plan.condition, self._retrieval, self.matches)


def weighted_phrases(
    condition: Condition, retrieval: Retrieval, matches: Matches
) -> tuple[list[Phrase], list[float]]:
    """What a condition seeks, and how rare each is."""

    def rarity(slot: tuple[Terms, int]) -> float:
        return matches.idf(slot[0]) if slot[0] in retrieval.clauses else 1.0

    sought = list(dict.fromkeys(sought_in(condition)))
    return sought, [sum(map(rarity, phrase.slots)) for phrase in sought]
