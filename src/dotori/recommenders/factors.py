"""A vector for each item, and the search for those with the greatest inner product."""

import warnings
from dataclasses import dataclass
from math import isqrt
from typing import NamedTuple, Self

import numpy as np

from dotori.native import kernel
from dotori.recommenders.arrays import Codes, Keys, Mask, Scores, frozen
from dotori.recommenders.recommender import Affinity, Opinion

EXACT_UP_TO = 10_000
LEAST_SCANNED = 1_000
SCANNED_SHARE = 0.02


class Factors(NamedTuple):
    """A large set is clustered into cells, and a search scans only the most promising of them."""

    vectors: Scores
    """Cell after cell, and then zeros for the items that have none."""
    keys: Keys
    rows: Codes
    """The row of each key."""
    centres: Scores
    starts: Keys

    @classmethod
    def of(cls, keys: Keys, vectors: Scores, size: int, *, searched: bool = True) -> Self:
        centres, cells = vectors[:0], np.zeros(len(keys), np.int64)
        if searched and len(keys) > EXACT_UP_TO:
            centres, cells = _clustered(vectors)
        order = np.argsort(cells, kind="stable")
        rows = np.full(size, len(keys), np.int32)
        rows[keys[order]] = np.arange(len(keys))
        ordered = vectors[np.append(order, 0)]
        ordered[-1] = 0
        return cls(
            frozen(ordered),
            frozen(keys[order], np.int64),
            frozen(rows, np.int32),
            frozen(centres),
            frozen(np.searchsorted(cells[order], np.arange(len(centres) + 1)), np.int64),
        )

    def of_items(self, keys: Keys) -> Scores:
        return self.vectors.take(self.rows[keys], axis=0)

    def nearest(self, query: Scores, allowed: Mask, count: int) -> Keys:
        """It scans until it has met enough allowed items, so a narrow filter costs no recall."""
        if len(self.centres):
            wanted = max(LEAST_SCANNED, int(SCANNED_SHARE * len(self.keys)), 10 * count)
            rows = np.empty(min(wanted, len(self.keys)), np.int64)
            rows = rows[: _scan(self, np.argsort(self.centres @ -query), allowed, rows)]
            keys, scores = self.keys[rows], self.vectors.take(rows, axis=0) @ query
        else:
            keys, scores = self.keys, self.vectors[:-1] @ query * allowed[self.keys]
        return ranked(keys, scores, count)


def ranked(keys: Keys, scores: Scores, count: int) -> Keys:
    """The keys with the highest scores above 0, best first. Ties break by key."""
    floor = np.partition(scores, -count)[-count] if 0 < count < len(keys) else 0
    kept = np.flatnonzero(scores >= floor if floor > 0 else scores > 0)
    keys = keys[kept]
    return keys[np.lexsort((keys, -scores[kept]))[:count]]


@dataclass(slots=True)
class Direction(Opinion):
    """An opinion that is a vector in the items' space."""

    factors: Factors
    query: Scores
    explain: Affinity

    def best(self, allowed: Mask, count: int) -> Keys:
        return self.factors.nearest(self.query, allowed, count)

    def scores(self, keys: Keys) -> Scores:
        return self.factors.of_items(keys) @ self.query

    def affinity(self, keys: Keys) -> Scores:
        return self.explain(keys)


def _clustered(vectors: Scores) -> tuple[Scores, Keys]:
    from scipy.cluster.vq import kmeans2, vq

    cells = 2 * isqrt(len(vectors))
    sample = vectors[np.random.default_rng(0).permutation(len(vectors))[: 40 * cells]]
    with warnings.catch_warnings(action="ignore"):  # An empty cell does no harm.
        centres, _ = kmeans2(sample, sample[:cells].copy(), iter=6, minit="matrix")
    batches = np.array_split(vectors, len(vectors) // 10_000 + 1)
    return centres, np.concatenate([vq(batch, centres)[0] for batch in batches])


@kernel
def _scan(factors: Factors, cells: Keys, allowed: Mask, rows: Keys) -> int:
    count = 0
    for cell in cells:
        for row in range(factors.starts[cell], factors.starts[cell + 1]):
            if count == len(rows):
                return count
            rows[count] = row
            count += allowed[factors.keys[row]]
    return count
