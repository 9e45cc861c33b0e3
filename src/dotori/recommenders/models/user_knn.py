"""What the most similar users liked."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dotori.recommenders.arrays import Keys, Scores, inverse
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.recommender import Opinion, RatingPredictor, Tally, Taste, weighted_mean
from dotori.recommenders.sparse import Rows, row_norms, scaled

NEIGHBOURS = 100
MOST_USERS_OF_AN_ITEM = 2_000
"""Bounds a request's time. The users kept are those to whom the item matters most."""


@dataclass(frozen=True)
class UserKnn(RatingPredictor):
    """Users are alike by the cosine of their items."""

    name = "user_knn"
    needs = "users with two or more items"

    users: Rows
    """For each item, its share of each user's unit vector."""
    likes: Rows
    ratings: Rows
    rated: Rows
    """1 for each entry of `ratings`, since a rating may be 0."""

    @classmethod
    def fit(cls, evidence: Evidence) -> Self | None:
        likes, pairs = evidence.likes, evidence.pairs
        # A user with one item is the nearest neighbour of many, and has nothing to tell them.
        telling = np.bincount(pairs.users, minlength=likes.shape[0]) > 1
        unit = scaled(likes, rows=inverse(row_norms(likes)) * telling)
        unit.eliminate_zeros()
        if not unit.nnz:
            return None
        ratings = evidence.matrix(pairs, pairs.ratings, ~np.isnan(pairs.ratings))
        rated = ratings.copy()
        rated.data[:] = 1
        return cls(Rows.of(unit.T, MOST_USERS_OF_AN_ITEM), *map(Rows.of, (likes, ratings, rated)))

    def consult(self, taste: Taste) -> Opinion:
        nearest, cosines = self._nearest(taste)

        def affinity(keys: Keys) -> Scores:
            shared = self.users.block(taste.items, nearest) * taste.weights[:, None]
            return shared @ self.likes.block(nearest, keys)

        return Tally(self.likes.sum(nearest, cosines), affinity)

    def predict(self, taste: Taste, keys: Keys) -> Scores:
        """The mean of the neighbours' ratings of each item, weighted by similarity."""
        nearest = self._nearest(taste)
        return weighted_mean(self.ratings.total(*nearest)[keys], self.rated.total(*nearest)[keys])

    def _nearest(self, taste: Taste) -> tuple[Keys, Scores]:
        cosines = self.users.sum(taste.items, taste.weights)
        nearest = cosines.best(np.ones(self.users.width, np.bool_), NEIGHBOURS)
        return nearest, cosines.at(nearest) / np.sqrt(taste.weights @ taste.weights)
