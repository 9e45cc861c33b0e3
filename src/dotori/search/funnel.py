"""One search against one snapshot: candidates, then proximity, then groups and the page."""

from functools import cached_property

import numpy as np

from dotori.analysis import Analyzer
from dotori.model.explanation import Explanation
from dotori.model.requests import SearchRequest
from dotori.model.retrieval import Candidates, Pair, Retrieval, Snapshot
from dotori.model.values import group_key
from dotori.query.planner import Plan
from dotori.ranking import proximity
from dotori.results.highlighter import Highlighter
from dotori.results.marks import sought_in


class Funnel:
    def __init__(
        self,
        snapshot: Snapshot,
        request: SearchRequest,
        plan: Plan,
        retrieval: Retrieval,
        proximity_weight: float,
    ) -> None:
        self.matches = snapshot.match(retrieval)
        self._snapshot = snapshot
        self._request = request
        self._plan = plan
        self._retrieval = retrieval
        self._proximity_weight = proximity_weight
        self._proximity_by_key: dict[int, float] = {}

    def page(self) -> Candidates:
        request = self._request
        depth = request.offset + request.limit
        best = self._best(max(depth, 1)) if request.group_by is None else self._best_groups(depth)
        if request.offset or len(best.keys) > depth:
            return best.take(slice(request.offset, depth))
        return best

    def total(self) -> int:
        return self.matches.count(self._request.group_by)

    def explain(self, candidate: Candidates) -> Explanation:
        parts = [self.matches.explain(candidate)]
        if closeness := self._proximity_by_key.get(int(candidate.keys[0])):
            parts.append(Explanation("proximity", closeness))
        return Explanation.sum("score", parts)

    def highlighter(self, analyzer: Analyzer) -> Highlighter:
        sought = list(dict.fromkeys(sought_in(self._plan.condition)))
        clauses = self._plan.clauses
        weights = [
            sum(self.matches.idf(terms) if terms in clauses else 1.0 for terms, _ in phrase.slots)
            for phrase in sought
        ]
        return Highlighter(analyzer, sought, weights, self._retrieval.scoring.weight)

    @cached_property
    def _pairs(self) -> list[Pair]:
        return self._plan.pairs()

    def _best(self, count: int) -> Candidates:
        if self._request.sort or not self._proximity_weight or not self._pairs:
            return self.matches.top(count, self._request.sort)
        best = self.matches.top(max(count, proximity.WINDOW))
        window = best.take(slice(proximity.WINDOW))
        boosts = self._proximity_weight * proximity.proximity_scores(
            self.matches, self._pairs, window
        )
        self._proximity_by_key = dict(zip(window.keys.tolist(), boosts.tolist(), strict=True))
        # No boost is negative, so the window stays ahead of everything after it.
        best.scores[: len(boosts)] += boosts
        return best.ranked().take(slice(count))

    def _best_groups(self, count: int) -> Candidates:
        """The best document of each group. A document with no value is a group of its own."""
        depth = 4 * count + 1
        while True:
            best = self._best(depth)
            firsts: dict[object, int] = {}
            for index, value in enumerate(
                self._snapshot.values(best, self._request.group_by or "")
            ):
                firsts.setdefault(object() if value is None else group_key(value), index)
            if len(firsts) >= count or len(best.keys) < depth:
                return best.take(np.array(list(firsts.values()), np.intp))
            depth *= 8
