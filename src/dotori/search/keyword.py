"""Rank by words: the index's score, lifted by signals, and then by proximity."""

import math

from dotori.analysis import Analyzer
from dotori.model.conditions import Condition, Terms, all_of
from dotori.model.explanation import Explanation
from dotori.model.retrieval import Candidates, Matches, Retrieval, Snapshot
from dotori.model.scope import Visible
from dotori.query.planner import Plan
from dotori.ranking import proximity
from dotori.ranking.signals import SignalBoosts
from dotori.results.highlighter import Highlighter
from dotori.results.marks import sought_in


class KeywordRanking:
    def __init__(
        self,
        snapshot: Snapshot,
        plan: Plan,
        retrieval: Retrieval,
        matches: Matches,
        proximity_weight: float,
    ) -> None:
        self.matches = matches
        self._snapshot = snapshot
        self._plan = plan
        self._retrieval = retrieval
        self._pairs = plan.clauses.pairs() if proximity_weight else []
        self._proximity_weight = proximity_weight
        self._proximity_by_key: dict[int, float] = {}

    def top(self, count: int, within: Condition | None = None) -> Candidates:
        """The best matches, or the best of those that pass one more filter."""
        matches = self.matches
        if within is not None:
            filter = all_of(part for part in (self._retrieval.filter, within) if part is not None)
            matches = self._snapshot.match(self._retrieval._replace(filter=filter))
        if not self._pairs:
            return matches.top(count)
        best = matches.top(max(count, proximity.WINDOW))
        window = best.take(slice(proximity.WINDOW))
        boosts = self._proximity_weight * proximity.proximity_scores(matches, self._pairs, window)
        self._proximity_by_key.update(zip(window.keys.tolist(), boosts.tolist(), strict=True))
        # No boost is negative, so the window stays ahead of everything after it.
        best.scores[: len(boosts)] += boosts
        return best.ranked().take(slice(count))

    def explain(
        self, best: Candidates, boosts: SignalBoosts | None, visible: Visible
    ) -> list[Explanation]:
        lifts = boosts.explain(self._snapshot.rows(), best.keys, visible) if boosts else None
        explanations = []
        for index, (key, score) in enumerate(zip(*(a.tolist() for a in best[:2]), strict=True)):
            text = self.matches.explain(best.take(slice(index, index + 1)))
            parts = [text]
            for lift in lifts[index] if lifts else ():
                parts.append(Explanation(lift.name, lift.value * text.value, (), lift.details))
            if closeness := self._proximity_by_key.get(key):
                parts.append(Explanation("proximity", closeness))
            if not math.isclose(explained := sum(part.value for part in parts), score):
                parts.append(Explanation("reranking", score - explained))
            explanations.append(Explanation.sum("score", parts))
        return explanations

    def highlighter(self, analyzer: Analyzer) -> Highlighter:
        sought = list(dict.fromkeys(sought_in(self._plan.condition)))
        weights = [sum(self._rarity(terms) for terms, _ in phrase.slots) for phrase in sought]
        return Highlighter(analyzer, sought, weights, self._retrieval.scoring.weight)

    def _rarity(self, terms: Terms) -> float:
        return self.matches.idf(terms) if terms in self._retrieval.clauses else 1.0
