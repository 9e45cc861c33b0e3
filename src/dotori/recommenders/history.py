"""What a request knows of its visitor."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from dotori.recommenders.arrays import Keys, Mask, Scores, Times
from dotori.recommenders.interactions import Interactions


class History(NamedTuple):
    """One entry for each item that a visitor has met, with the latest last."""

    items: Keys
    strengths: Scores
    """How strongly each attracts. It is 0 for an item that was disliked, rated low or returned."""
    settled: Mask
    times: Times
    ratings: Scores

    @classmethod
    def of(
        cls,
        items: ArrayLike,
        weights: ArrayLike | None = None,
        decisive: ArrayLike | None = None,
        times: ArrayLike | None = None,
        ratings: ArrayLike | None = None,
    ) -> Self:
        """From one visitor's events in order of arrival, as `Interactions` describes them."""
        users = np.zeros(np.size(items), np.int32)
        pairs = Interactions.of(users, items, weights, decisive, times, ratings).pairs()
        return cls(pairs.items, pairs.strengths, pairs.settled, pairs.times, pairs.ratings)


@dataclass(frozen=True)
class Visit:
    history: History
    context: Mapping[str, str] = field(default_factory=dict)
    time: float | None = None
