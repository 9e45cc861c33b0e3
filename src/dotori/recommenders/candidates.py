"""What the funnel hands to reranking."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dotori.recommenders.arrays import Keys, Scores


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

    def causes(self, keys: ArrayLike) -> list[Cause]:
        """For some of `keys`. Causes are worked out only for the hits that are shown."""
        return self.explain(np.asarray(keys, np.int64))
