"""From a ranking to one page: the owner's rules, or a field sort; then groups; then the page."""

from collections.abc import Callable, Sequence

import numpy as np

from dotori.model.requests import SearchRequest
from dotori.model.retrieval import Candidates, Snapshot
from dotori.model.values import group_key
from dotori.ranking.reranking import Plan, Reranked, Signals
from dotori.results import Hit
from dotori.search.windows import Ranking


class Funnel:
    def __init__(
        self,
        snapshot: Snapshot,
        request: SearchRequest,
        ranking: Ranking,
        rules: Plan | None,
        behaviour: Callable[[Snapshot], Signals],
    ) -> None:
        self._snapshot = snapshot
        self._request = request
        self._ranking = ranking
        self._rules = rules
        self._behaviour = behaviour
        self._placed: dict[int, str] = {}

    def page(self) -> Candidates:
        request = self._request
        depth = request.offset + request.limit
        best = self.best(max(depth, 1)) if request.group_by is None else self._best_groups(depth)
        if request.offset or len(best.keys) > depth:
            return best.take(slice(request.offset, depth))
        return best

    def label(self, hits: Sequence[Hit], page: Candidates) -> None:
        """Mark the hits that a rule placed."""
        if self._placed:
            Reranked(page, self._placed).label(hits, 0)

    def best(self, count: int) -> Candidates:
        if self._request.sort:
            return self._ranking.matches.top(count, self._request.sort)
        if self._rules is None:
            return self._ranking.top(count)
        signals = self._behaviour(self._snapshot)
        best, self._placed = self._rules.rerank(self._snapshot, self._ranking.top, count, signals)
        return best

    def _best_groups(self, count: int) -> Candidates:
        """The best document of each group. A document with no value is a group of its own."""
        depth = 4 * count + 1
        while True:
            best = self.best(depth)
            firsts: dict[object, int] = {}
            for index, value in enumerate(
                self._snapshot.values(best, self._request.group_by or "")
            ):
                firsts.setdefault(object() if value is None else group_key(value), index)
            if len(firsts) >= count or len(best.keys) < depth:
                return best.take(np.array(list(firsts.values()), np.intp))
            depth *= 8
