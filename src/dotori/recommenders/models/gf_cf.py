"""Graph-filter collaborative filtering (Shen et al., 2021), in memory linear in the items."""

from dataclasses import dataclass
from math import isqrt
from typing import Self

import numpy as np

from dotori.recommenders.arrays import Keys, Mask, Scores, frozen, inverse
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.factors import Factors, ranked
from dotori.recommenders.recommender import Opinion, Recommender, Taste
from dotori.recommenders.sparse import Matrix, Rows, Totals, neighbours, scaled

MOST_LINKS = 16_000_000
LINKS_OF_AN_ITEM = 50, 400
"""The least and the most. Between them, an item has its share of `MOST_LINKS`."""
MOST_FREQUENCIES = 384
MOST_SMOOTHED_ITEMS = 150_000
LOW_PASS_WEIGHT = 0.3
POWER_ITERATIONS = 3
VECTORS_AT_ONCE = 64
"""Each takes a number for every user."""


@dataclass(frozen=True)
class GfCf(Recommender):
    """With R̃ = Dᵤ^-½ R Dᵢ^-½ and V its top singular vectors: r (R̃ᵀR̃ + α Dᵢ^-½ V Vᵀ Dᵢ^½).

    The first term, two steps over the graph, keeps only each item's strongest links.
    """

    name = "gf_cf"
    needs = "users with two or more items"

    links: Rows
    spectrum: Factors
    root_degrees: Scores

    @classmethod
    def fit(cls, evidence: Evidence) -> Self | None:
        likes = evidence.likes[np.diff(evidence.likes.indptr) > 1]
        if not likes.nnz:
            return None
        degrees = likes.sum(axis=0)
        normalised = scaled(likes, inverse(likes.sum(axis=1), 0.5), inverse(degrees, 0.5))
        keys = np.argsort(-degrees)[: min(np.count_nonzero(degrees), MOST_SMOOTHED_ITEMS)]
        frequencies = min(MOST_FREQUENCIES, 2 * isqrt(len(keys)), likes.shape[0])
        vectors = _singular_vectors(normalised[:, keys], frequencies)
        links = int(np.clip(MOST_LINKS // np.count_nonzero(degrees), *LINKS_OF_AN_ITEM))
        return cls(
            neighbours(normalised.T.tocsr(), normalised, links),
            Factors.of(keys, vectors, evidence.size, searched=False),
            frozen(np.sqrt(np.where(degrees > 0, degrees, 1))),
        )

    def consult(self, taste: Taste) -> "Filtered":
        weights = LOW_PASS_WEIGHT * taste.weights / self.root_degrees[taste.items]
        signal = self.spectrum.of_items(taste.items) * weights[:, None]
        return Filtered(self, taste, self.links.sum(taste.items, taste.weights), signal)


class Filtered(Opinion):
    def __init__(self, model: GfCf, taste: Taste, linear: Totals, signal: Scores) -> None:
        self.linear = linear
        self._model, self._taste, self._signal = model, taste, signal
        self._query = signal.sum(axis=0)

    def best(self, allowed: Mask, count: int) -> Keys:
        """The low pass reorders what the links reach, which spares a scan of every item."""
        reached = self.linear.best(allowed, max(2 * count, 150))
        return ranked(reached, self.scores(reached), count)

    def scores(self, keys: Keys) -> Scores:
        smooth: Scores = self._model.spectrum.of_items(keys) @ self._query
        return self.linear.at(keys) + smooth * self._model.root_degrees[keys]

    def affinity(self, keys: Keys) -> Scores:
        model, taste = self._model, self._taste
        smooth: Scores = self._signal @ model.spectrum.of_items(keys).T * model.root_degrees[keys]
        return model.links.block(taste.items, keys) * taste.weights[:, None] + smooth


def _singular_vectors(matrix: Matrix, count: int) -> Scores:
    """The top right singular vectors, by randomised subspace iteration (Halko et al., 2011)."""
    transposed = matrix.T.tocsr()

    def times_gram(vectors: Scores) -> Scores:
        """In place."""
        for start in range(0, vectors.shape[1], VECTORS_AT_ONCE):
            some = slice(start, start + VECTORS_AT_ONCE)
            vectors[:, some] = transposed @ (matrix @ vectors[:, some])
        return vectors

    width = min(count + count // 4 + 4, matrix.shape[1])
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], width), np.float32)
    for _ in range(POWER_ITERATIONS):
        basis = _orthonormal(times_gram(times_gram(basis)))
    _, rotation = np.linalg.eigh(basis.T @ times_gram(basis.copy()))
    vectors: Scores = basis @ rotation[:, ::-1][:, :count]
    return vectors


def _orthonormal(basis: Scores) -> Scores:
    """Through the small Gram matrix, which is several times as fast as QR."""
    values, rotation = np.linalg.eigh(basis.T @ basis)
    kept = values > 1e-6 * values[-1]
    result: Scores = basis @ (rotation[:, kept] / np.sqrt(values[kept]))
    return result
