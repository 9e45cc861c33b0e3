"""Items whose words, attributes and vectors are like those of the history."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dotori.recommenders.arrays import Keys, Mask, Scores, inverse
from dotori.recommenders.evidence import Catalogue, Evidence
from dotori.recommenders.factors import Factors, ranked
from dotori.recommenders.recommender import Opinion, Recommender, Taste
from dotori.recommenders.sparse import Matrix, Rows, best, row_norms, scaled

MOST_TERMS_OF_AN_ITEM = 48
SEARCHED_TERMS = 48
MOST_ITEMS_OF_A_TERM = 5_000
DIMENSIONS = 96
"""Each vector space is reduced to this many."""


@dataclass(frozen=True)
class Content(Recommender):
    """Likeness is a cosine. The tf-idf of the terms and each vector space have an equal share."""

    name = "content"
    needs = "documents that share words or attributes, or have vectors"

    terms: Rows
    holders: Rows
    vectors: Factors | None

    @classmethod
    def fit(cls, evidence: Evidence) -> Self | None:
        catalogue = evidence.catalogue
        terms = _tf_idf(catalogue)
        spaces = [(keys, vectors) for keys, vectors in catalogue.vectors if len(keys) > 1]
        if not (parts := len(spaces) + bool(terms.nnz)):
            return None
        share = parts**-0.5
        terms.data *= share
        return cls(
            Rows.of(terms, MOST_TERMS_OF_AN_ITEM),
            Rows.of(terms.T, MOST_ITEMS_OF_A_TERM),
            _joined(spaces, share, evidence.size) if spaces else None,
        )

    def consult(self, taste: Taste) -> Opinion:
        return Profile(self, taste)

    def likeness(self, items: Keys, others: Keys) -> Scores:
        """The cosine of each of `items` (a row) with each of `others` (a column)."""
        shared = self.terms.columns_of(others)
        cosines = self.terms.block(items, shared) @ self.terms.block(others, shared).T
        if self.vectors:
            cosines += self.vectors.of_items(items) @ self.vectors.of_items(others).T
        return cosines


class Profile(Opinion):
    """The weighted sum of a taste's items."""

    def __init__(self, model: Content, taste: Taste) -> None:
        self._model, self._taste = model, taste
        self._terms = model.terms.total(taste.items, taste.weights)
        if model.vectors:
            self._vector = taste.weights @ model.vectors.of_items(taste.items)

    def best(self, allowed: Mask, count: int) -> Keys:
        model = self._model
        strongest = best(self._terms, np.ones(len(self._terms), np.bool_), SEARCHED_TERMS)
        found = best(model.holders.total(strongest, self._terms[strongest]), allowed, 2 * count)
        if model.vectors:
            found = np.union1d(found, model.vectors.nearest(self._vector, allowed, 2 * count))
        return ranked(found, self.scores(found), count)

    def scores(self, keys: Keys) -> Scores:
        scores = self._model.terms.dot(keys, self._terms)
        if self._model.vectors:
            scores += self._model.vectors.of_items(keys) @ self._vector
        return scores

    def affinity(self, keys: Keys) -> Scores:
        return self._model.likeness(self._taste.items, keys) * self._taste.weights[:, None]


def _tf_idf(catalogue: Catalogue) -> Matrix:
    """Unit rows, less the terms of a single item, which make it like no other."""
    weights = catalogue.terms.astype(np.float32)
    holders = np.bincount(weights.indices, minlength=weights.shape[1])
    weights.data = np.log1p(weights.data)
    weights = scaled(weights, columns=np.log((catalogue.live.sum() + 1) / np.maximum(holders, 1)))
    return scaled(weights, rows=inverse(row_norms(weights)))[:, np.flatnonzero(holders > 1)]


def _joined(spaces: list[tuple[Keys, Scores]], share: float, size: int) -> Factors:
    everyone = np.unique(np.concatenate([keys for keys, _ in spaces]))
    blocks = []
    for keys, vectors in spaces:
        # Embeddings share a large common part, which would make everything like everything.
        centred = _unit(vectors)
        centred -= centred.mean(axis=0) * (1 - 10 / (10 + len(keys)))
        if centred.shape[1] > DIMENSIONS:
            centred = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -DIMENSIONS:]
        blocks.append(np.zeros((len(everyone), centred.shape[1]), np.float32))
        blocks[-1][np.searchsorted(everyone, keys)] = share * _unit(centred)
    return Factors.of(everyone, np.hstack(blocks), size)


def _unit(vectors: Scores) -> Scores:
    return vectors * inverse(np.linalg.norm(vectors, axis=1))[:, None]
