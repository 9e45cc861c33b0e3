"""What the funnel hands to reranking."""

from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from dotori.recommenders.arrays import Keys, Scores

LEAST_SCORE = 1e-30


class Cause(NamedTuple):
    """What put an item in a list."""

    model: str
    item: int | None = None
    """The item of the history that did most for it. None if the cause is not personal."""


class Candidates(NamedTuple):
    """Items with the best first. Scores are in (0, 1], and ties break by key."""

    keys: Keys
    scores: Scores
    explain: Callable[[Keys], list[Cause]]

    @classmethod
    def ranked(
        cls, keys: Keys, scores: Scores, count: int, explain: Callable[[Keys], list[Cause]]
    ) -> Self:
        order = np.lexsort((keys, -scores))[:count]
        order = order[scores[order] > 0]
        return cls(keys[order], (scores[order] / scores.max(initial=0)).clip(LEAST_SCORE), explain)

    def then(self, others: "Candidates") -> "Candidates":
        """These, followed by others that score lower."""
        if not len(self.keys) or not len(others.keys):
            return self if len(self.keys) else others

        def explain(keys: Keys) -> list[Cause]:
            mine = np.isin(keys, self.keys)
            first, rest = iter(self.causes(keys[mine])), iter(others.causes(keys[~mine]))
            return [next(first if is_mine else rest) for is_mine in mine]

        lower = (others.scores * self.scores[-1] / 2).clip(LEAST_SCORE)
        return Candidates(np.append(self.keys, others.keys), np.append(self.scores, lower), explain)

    def causes(self, keys: ArrayLike) -> list[Cause]:
        """For some of `keys`. Causes are worked out only for the hits that are shown."""
        return self.explain(np.asarray(keys, np.int64)) if np.size(keys) else []
