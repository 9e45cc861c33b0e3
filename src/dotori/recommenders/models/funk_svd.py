"""Biased matrix factorisation of ratings, by stochastic gradient descent (Funk, 2006)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dotori.native import kernel
from dotori.recommenders.arrays import Codes, Keys, Scores
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.factors import Direction, Factors
from dotori.recommenders.recommender import RatingPredictor, Taste

FACTORS = 32
EPOCHS = 40
LEARNING_RATE = 0.01
REGULARISATION = 0.08
PRIOR_RATINGS = 5.0
"""A visitor's bias is shrunk as if there were this many more ratings, each of them average."""


@dataclass(frozen=True)
class FunkSvd(RatingPredictor):
    """A rating is mean + spread × (user's bias + item's bias + p · q), on any scale."""

    name = "funk_svd"
    needs = "ratings"

    factors: Factors
    """Each item's q, and then its bias."""
    mean: float
    spread: float
    lowest: float
    highest: float

    @classmethod
    def fit(cls, evidence: Evidence) -> Self | None:
        pairs, random = evidence.pairs, np.random.default_rng(0)
        rows = random.permutation(np.flatnonzero(~np.isnan(pairs.ratings)))
        if not len(rows):
            return None
        users, ratings = pairs.users[rows], pairs.ratings[rows]
        keys, items = np.unique(pairs.items[rows], return_inverse=True)
        mean, spread = float(ratings.mean()), float(ratings.std()) or 1.0
        p, q = (
            0.05 * random.standard_normal((count, FACTORS + 1), np.float32)
            for count in (users.max() + 1, len(keys))
        )
        p[:, -1] = q[:, -1] = 0
        standard = (ratings - mean) / spread
        for _ in range(EPOCHS):
            _descend(users, items, standard, p, q)
        factors = Factors.of(keys, q, evidence.size)
        return cls(factors, mean, spread, float(ratings.min()), float(ratings.max()))

    def consult(self, taste: Taste) -> Direction:
        """Its scores say how far above the visitor's usual rating each item lies."""
        query = self._user(taste)
        query[-1] = 1

        def affinity(keys: Keys) -> Scores:
            liked = self.factors.of_items(taste.items)[:, :-1]
            was_rated = np.isin(taste.items, taste.rated)[:, None]
            shares: Scores = liked @ self.factors.of_items(keys)[:, :-1].T * was_rated
            return shares

        return Direction(self.factors, query, affinity)

    def predict(self, taste: Taste, keys: Keys) -> Scores:
        user, items = self._user(taste), self.factors.of_items(keys)
        standard = user[-1] + items[:, -1] + items[:, :-1] @ user[:-1]
        ratings: Scores = np.clip(self.mean + self.spread * standard, self.lowest, self.highest)
        return ratings

    def _user(self, taste: Taste) -> Scores:
        """The visitor's p and bias, by the ridge regression that the descent converges to."""
        rated = self.factors.of_items(taste.rated)
        residuals = (taste.ratings - self.mean) / self.spread - rated[:, -1]
        rated[:, -1] = 1
        penalties = np.full(rated.shape[1], REGULARISATION * len(rated) + 1, np.float32)
        penalties[-1] = PRIOR_RATINGS
        user = np.linalg.solve(rated.T @ rated + np.diag(penalties), residuals @ rated)
        return user.astype(np.float32)


@kernel
def _descend(users: Codes, items: Keys, ratings: Scores, p: Scores, q: Scores) -> None:
    """One pass over the ratings. The last column of `p` and of `q` is the bias."""
    bias = p.shape[1] - 1
    rate, kept = np.float32(LEARNING_RATE), np.float32(1 - LEARNING_RATE * REGULARISATION)
    for row, rating in enumerate(ratings):
        user, item = p[users[row]], q[items[row]]
        predicted = user[bias] + item[bias]
        for factor in range(bias):
            predicted += user[factor] * item[factor]
        step = rate * (rating - predicted)
        user[bias] = kept * user[bias] + step
        item[bias] = kept * item[bias] + step
        for factor in range(bias):
            theirs, its = user[factor], item[factor]
            user[factor] = kept * theirs + step * its
            item[factor] = kept * its + step * theirs
