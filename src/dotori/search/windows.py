"""Rankings that rescore a fixed window of documents, so that no page changes another."""

import math
from typing import Protocol

import numpy as np

from dotori.model.conditions import Condition
from dotori.model.explanation import Explanation, sum_of
from dotori.model.retrieval import Candidates, Matches
from dotori.ranking.reranking.plan import joined


class Ranking(Protocol):
    matches: Matches

    def top(self, count: int, within: Condition | None = None) -> Candidates:
        """The best matches, or the best of those that pass one more filter."""

    def explain(self, best: Candidates) -> list[Explanation]: ...


class Windowed:
    """The matches outside the window follow the inner ranking. The first `sure` never need them."""

    def __init__(self, inner: Ranking, window: Candidates, sure: int) -> None:
        self.matches = inner.matches
        self._inner = inner
        self._window = window.ranked()
        self._sure = sure

    def top(self, count: int, within: Condition | None = None) -> Candidates:
        window = self._window
        if within is not None:
            window = window.take(self.matches.passing(within, window))
        elif count <= self._sure:
            return window.take(slice(count))
        rest = self._inner.top(count + len(window.keys), within)
        rest = self._outside(rest.take(~np.isin(rest.keys, self._window.keys)))
        return joined(window, rest).ranked().take(slice(count))

    def _outside(self, rest: Candidates) -> Candidates:
        return rest


def adding_up(parts: list[Explanation], score: float) -> Explanation:
    """What the parts leave unexplained is the doing of the owner's rules."""
    explained = sum(part.value for part in parts)
    # Solr's scores have 32 bits.
    if not math.isclose(explained, score, rel_tol=1e-5, abs_tol=1e-12):
        parts = [*parts, Explanation("reranking", score - explained)]
    return sum_of("score", parts)
