"""Items whose words, attributes and vectors are like those of the history."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from dotori.recommenders.arrays import Keys, Mask, Scores, inverse
from dotori.recommenders.evidence import Catalogue, Evidence, Space
from dotori.recommenders.factors import Factors, ranked
from dotori.recommenders.recommender import Opinion, Recommender, Taste
from dotori.recommenders.sparse import Matrix, Rows, best, row_norms, scaled

MOST_TERMS_OF_AN_ITEM = 48
SEARCHED_TERMS = 48
MOST_ITEMS_OF_A_TERM = 5_000
DIMENSIONS = 96
"""Each vector space is reduced to this many."""
ITEMS_AT_ONCE = 20_000


@dataclass(frozen=True)
class Content(Recommender):
    """Likeness is a cosine. The tf-idf of the terms and each vector space have an equal share."""

    name = "content"
    needs = "documents that share words or attributes, or have vectors"
    reads_events = False

    terms: Rows
    holders: Rows
    vectors: Factors | None

    @classmethod
    def fit(cls, evidence: Evidence) -> Self | None:
        catalogue = evidence.catalogue
        terms = _tf_idf(catalogue)
        keys = np.flatnonzero(catalogue.live)
        spaces = list(filter(None, (_reduction(space, keys) for space in catalogue.vectors)))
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
        found = model.holders.sum(strongest, self._terms[strongest]).best(allowed, 2 * count)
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
    counts = catalogue.terms
    holders = np.zeros(counts.shape[1], np.int64)
    np.add.at(holders, counts.indices, 1)
    idfs = np.log((catalogue.live.sum() + 1) / np.maximum(holders, 1)).astype(np.float32)
    shared = np.flatnonzero(holders > 1)
    weights = counts[:, shared].astype(np.float32, copy=False)
    # A block at a time, since a large catalogue leaves no room for another copy.
    for start in range(0, counts.shape[0], ITEMS_AT_ONCE):
        block = counts[start : start + ITEMS_AT_ONCE].astype(np.float32)
        block.data = np.log1p(block.data) * idfs[block.indices]
        values = scaled(block, rows=inverse(row_norms(block))).data[holders[block.indices] > 1]
        weights.data[weights.indptr[start] :][: len(values)] = values
    return weights


class _Reduction(NamedTuple):
    """A vector space, and the way to its few most telling directions."""

    space: Space
    keys: Keys
    """Those that have a vector."""
    centre: Scores
    directions: Scores

    def of_items(self, keys: Keys) -> Scores:
        return _unit((_unit(self.space(keys)) - self.centre) @ self.directions)


def _reduction(space: Space, keys: Keys) -> _Reduction | None:
    """None if under two items have a vector. The vectors are never all in memory."""
    width = space(keys[:1]).shape[1]
    total, gram, found = np.zeros(width), np.zeros((width, width)), []
    for block in _blocks(keys):
        vectors = _unit(space(block))
        total += vectors.sum(axis=0)
        gram += vectors.T @ vectors
        found.append(block[vectors.any(axis=1)])
    if (count := len(present := np.concatenate(found))) < 2:
        return None
    # Embeddings share a large common part, which would make everything like everything.
    centre = total / (count + 10)
    gram += count * np.outer(centre, centre) - np.outer(total, centre) - np.outer(centre, total)
    directions = np.linalg.eigh(gram)[1][:, -DIMENSIONS:]
    return _Reduction(space, present, centre.astype(np.float32), directions.astype(np.float32))


def _joined(spaces: list[_Reduction], share: float, size: int) -> Factors:
    everyone = np.unique(np.concatenate([space.keys for space in spaces]))
    ends = np.cumsum([space.directions.shape[1] for space in spaces])
    joined = np.zeros((len(everyone), ends[-1]), np.float32)
    for space, part in zip(spaces, np.split(joined, ends[:-1], axis=1), strict=True):
        for block in _blocks(space.keys):
            part[np.searchsorted(everyone, block)] = share * space.of_items(block)
    return Factors.of(everyone, joined, size)


def _blocks(keys: Keys) -> Iterator[Keys]:
    return (keys[start : start + ITEMS_AT_ONCE] for start in range(0, len(keys), ITEMS_AT_ONCE))


def _unit(vectors: Scores) -> Scores:
    return vectors * inverse(np.linalg.norm(vectors, axis=1))[:, None]
