"""Alternating least squares for implicit feedback (Hu, Koren and Volinsky, 2008)."""

from dataclasses import dataclass
from math import isqrt
from typing import Self

import numpy as np

from dotori.recommenders.arrays import Keys, Scores, frozen
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.factors import Direction, Factors
from dotori.recommenders.recommender import Opinion, Recommender, Taste

FACTORS = 64
ITERATIONS = 8
CONFIDENCE = 10.0
"""How much more a liked item counts than an unseen one."""
REGULARISATION = 30.0
LIKES_FOR_THREADS = 100_000
"""With fewer, threads spend more time waiting for each other than working."""


@dataclass(frozen=True)
class Als(Recommender):
    """Only the items' factors are kept. A visitor's are solved for at each request."""

    name = "als"
    needs = "users with two or more items"

    factors: Factors
    gram: Scores
    """YᵀY + λI, the part of a user's normal equations that is the same for all."""

    @classmethod
    def fit(cls, evidence: Evidence) -> Self | None:
        from implicit.cpu.als import AlternatingLeastSquares
        from scipy.sparse import csr_matrix
        from threadpoolctl import threadpool_limits

        likes = evidence.likes[np.diff(evidence.likes.indptr) > 1]
        keys = np.unique(likes.indices).astype(np.int64)
        if not len(keys):
            return None
        confidences = csr_matrix(likes[:, keys])
        confidences.data = 1 + CONFIDENCE * confidences.data
        width = min(FACTORS, isqrt(len(keys)) + 1)
        # The full penalty would shrink the factors of a tiny log to nothing.
        penalty = min(REGULARISATION, likes.nnz**0.5 / 4)
        threads = 0 if likes.nnz >= LIKES_FOR_THREADS else 1  # 0 is one for each core.
        with threadpool_limits(1, "blas"):  # The library has threads of its own.
            solver = AlternatingLeastSquares(
                width, penalty, iterations=ITERATIONS, num_threads=threads, random_state=0
            )
            solver.fit(confidences, show_progress=False)
        vectors = solver.item_factors
        gram = vectors.T @ vectors + penalty * np.eye(width)
        return cls(Factors.of(keys, vectors, evidence.size), frozen(gram))

    def consult(self, taste: Taste) -> Opinion:
        liked = self.factors.of_items(taste.items)
        extra = CONFIDENCE * taste.weights
        normal = self.gram + (liked.T * extra) @ liked

        def affinity(keys: Keys) -> Scores:
            solved = np.linalg.solve(normal, self.factors.of_items(keys).T)
            shares: Scores = liked @ solved * (1 + extra)[:, None]
            return shares

        user = np.linalg.solve(normal, (1 + extra) @ liked)
        return Direction(self.factors, user.astype(np.float32), affinity)
