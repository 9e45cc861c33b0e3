"""The interface of every recommender: fit to evidence, then give an opinion on any taste."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np

from dotori.recommenders.arrays import Keys, Mask, Scores
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.history import History
from dotori.recommenders.sparse import Totals

LONGEST_TASTE = 300
"""A request looks at this many of the latest liked items, which bounds its time."""

Affinity = Callable[[Keys], Scores]
"""For some keys, what each item of the taste (a row) adds to each key's score (a column)."""


class Taste(NamedTuple):
    """A visit as models read it: only the items that they know, with the latest last."""

    items: Keys
    """Those that attract."""
    weights: Scores
    rated: Keys
    ratings: Scores
    context: Mapping[str, str]

    @classmethod
    def of(cls, history: History, size: int, context: Mapping[str, str] | None = None) -> Self:
        known = (history.items >= 0) & (history.items < size)
        liked = np.flatnonzero(known & (history.strengths > 0))[-LONGEST_TASTE:]
        rated = known & ~np.isnan(history.ratings)
        weights = history.strengths[liked]
        if len(liked):
            weights *= len(liked) / weights.sum()
        items = history.items
        return cls(items[liked], weights, items[rated], history.ratings[rated], context or {})

    def fading(self, rate: float, longest: int) -> Self:
        """Only the latest items, each counting `rate` times as much as the one after it."""
        items = self.items[-longest:]
        fade = rate ** np.arange(len(items) - 1, -1, -1, dtype=np.float32)
        return self._replace(items=items, weights=self.weights[-longest:] * fade)


class Opinion(ABC):
    """One model's view of one taste."""

    @abstractmethod
    def best(self, allowed: Mask, count: int) -> Keys:
        """The allowed items that it scores highest, best first. Each scores above 0."""

    @abstractmethod
    def scores(self, keys: Keys) -> Scores: ...

    def affinity(self, keys: Keys) -> Scores | None:
        """See `Affinity`. A model that is not personal has none."""
        return None


@dataclass(slots=True)
class Tally(Opinion):
    """An opinion that has a score ready for every key."""

    totals: Totals
    explain: Affinity | None = None

    def best(self, allowed: Mask, count: int) -> Keys:
        return self.totals.best(allowed, count)

    def scores(self, keys: Keys) -> Scores:
        return self.totals.at(keys)

    def affinity(self, keys: Keys) -> Scores | None:
        return self.explain(keys) if self.explain else None


class Recommender(ABC):
    """A frozen dataclass of arrays. It keeps no user's id, and reads each history afresh."""

    name: ClassVar[str]
    needs: ClassVar[str] = "events"
    """What it cannot be fitted without."""
    reads_events: ClassVar[bool] = True

    @classmethod
    @abstractmethod
    def fit(cls, evidence: Evidence) -> Self | None:
        """None if the evidence lacks what it needs."""

    @abstractmethod
    def consult(self, taste: Taste) -> Opinion: ...


class RatingPredictor(Recommender):
    @abstractmethod
    def predict(self, taste: Taste, keys: Keys) -> Scores:
        """The ratings that this visitor would give, or NaN where it cannot tell."""


def weighted_mean(totals: Scores, weights: Scores) -> Scores:
    means = np.full_like(totals, np.nan)
    np.divide(totals, weights, out=means, where=weights > 0)
    return means
