"""The lists that are the same for everyone: popular, trending and newest."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dotori.recommenders.arrays import Keys, Mask, Scores, frozen
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.recommender import Opinion, Recommender, Taste
from dotori.recommenders.sparse import first_allowed

HALF_LIFE = 0.03
"""Of a trend, as a share of the log's span."""


def trend(evidence: Evidence, half_life: float = HALF_LIFE) -> Scores:
    items, ages = evidence.votes
    return evidence.by_item(items, np.exp2(-ages / half_life))


@dataclass(frozen=True)
class Chart(Recommender, Opinion):
    totals: Scores
    order: Keys

    @classmethod
    def of(cls, totals: Scores) -> Self:
        order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        return cls(frozen(totals), frozen(order, np.int64))

    def consult(self, taste: Taste) -> Opinion:
        return self

    def best(self, allowed: Mask, count: int) -> Keys:
        return first_allowed(self.order, allowed, count)

    def scores(self, keys: Keys) -> Scores:
        return self.totals[keys]


class Popular(Chart):
    """By how many people liked each item."""

    name = "popular"

    @classmethod
    def fit(cls, evidence: Evidence) -> Self:
        return cls.of(evidence.by_item(evidence.votes.items))


class Trending(Chart):
    """Popularity that fades with age. With no timestamps, nothing fades."""

    name = "trending"

    @classmethod
    def fit(cls, evidence: Evidence) -> Self:
        return cls.of(trend(evidence))


class Newest(Chart):
    """By the documents' dates, and then by when they were first added."""

    name = "newest"
    reads_events = False

    @classmethod
    def fit(cls, evidence: Evidence) -> Self:
        catalogue = evidence.catalogue
        order = np.argsort(np.fmax(catalogue.published, -np.inf), kind="stable")
        totals = np.empty(evidence.size, np.float32)
        totals[order] = np.arange(1, evidence.size + 1) / evidence.size
        return cls.of(totals * catalogue.live)
