"""The models that keep, for each item, a short list of related ones."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dotori.recommenders.arrays import Keys, Scores, inverse
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.interactions import NONE
from dotori.recommenders.recommender import (
    Opinion,
    RatingPredictor,
    Recommender,
    Tally,
    Taste,
    weighted_mean,
)
from dotori.recommenders.sparse import Matrix, Rows, neighbours, row_norms, scaled

NEIGHBOURS = 100
STEPS_AHEAD = 5
MOST_MOVES = 2_000_000
"""Only the latest count, which bounds the memory of fitting."""
LARGEST_BASKET = 200
"""A larger one is a restock or an import, and says little of any two of its items."""


@dataclass(frozen=True)
class ItemToItem(Recommender):
    related: Rows

    @classmethod
    def of(cls, related: Rows) -> Self | None:
        return cls(related) if len(related.values) else None

    def consult(self, taste: Taste) -> Opinion:
        return Tally(
            self.related.sum(taste.items, taste.weights),
            lambda keys: self.related.block(taste.items, keys) * taste.weights[:, None],
        )


class ItemKnn(ItemToItem, RatingPredictor):
    """Items are alike by the cosine of their users."""

    name = "item_knn"
    needs = "users with two or more items"

    @classmethod
    def fit(cls, evidence: Evidence) -> Self | None:
        return cls.of(_by_cosine(evidence.likes))

    def predict(self, taste: Taste, keys: Keys) -> Scores:
        """The mean of the visitor's ratings of each item's neighbours, weighted by similarity."""
        similarities = self.related.block(keys, taste.rated)
        return weighted_mean(similarities @ taste.ratings, similarities.sum(axis=1))


class Together(ItemToItem):
    """Items are alike by the baskets that hold both, guests' too."""

    name = "together"
    needs = "baskets of two or more items"

    @classmethod
    def fit(cls, evidence: Evidence) -> Self | None:
        from scipy.sparse import csr_array

        events = evidence.events
        kept = (events.baskets != NONE) & (events.weights > 0)
        if not kept.any():
            return None
        numbers, baskets = np.unique(events.baskets[kept], return_inverse=True)
        places = baskets, events.items[kept]
        contents = csr_array((events.weights[kept], places), shape=(len(numbers), evidence.size))
        contents.data[:] = 1
        return cls.of(_by_cosine(contents[np.diff(contents.indptr) <= LARGEST_BASKET], shrink=3))


class Next(ItemToItem):
    """What people took in the few steps after each of the visitor's latest items."""

    name = "next"
    needs = "users with two or more items"

    @classmethod
    def fit(cls, evidence: Evidence) -> Self | None:
        from scipy.sparse import csr_array

        users, items = evidence.liked.users, evidence.liked.items.astype(np.int32)
        shape = evidence.size, evidence.size
        latest = np.argsort(np.fmax(evidence.liked.times, -np.inf), kind="stable")[-MOST_MOVES:]
        moves = csr_array(shape, dtype=np.float32)
        for steps in range(1, STEPS_AHEAD + 1):
            first = latest[latest < len(users) - steps]
            first = first[users[first] == users[first + steps]]
            weights = np.full(len(first), 1 / steps, np.float32)
            moves += csr_array((weights, (items[first], items[first + steps])), shape=shape)
        # Moves are scarce, and one in the other direction is some evidence too.
        moves = moves + 0.4 * moves.T
        leaving, arriving = moves.sum(axis=1), moves.sum(axis=0)
        shares = scaled(moves, inverse(leaving + 5, 0.7), inverse(arriving + 5, 0.2))
        return cls.of(Rows.of(shares, NEIGHBOURS))

    def consult(self, taste: Taste) -> Opinion:
        fade = 0.6 ** np.arange(len(taste.items) - 1, -1, -1).clip(max=20).astype(np.float32)
        return super().consult(taste._replace(weights=taste.weights * fade))


def _by_cosine(holders: Matrix, shrink: float = 0) -> Rows:
    """`shrink` holds back the items that are rare, whose cosines are mostly chance."""
    unit = scaled(holders, columns=inverse(row_norms(holders.T) ** 2 + shrink, 0.5))
    return neighbours(unit.T.tocsr(), unit, NEIGHBOURS)
