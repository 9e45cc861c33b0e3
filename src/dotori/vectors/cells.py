"""Group a segment's vectors into cells (an inverted file), so that a search can skip most."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.vectors.codes import Codes

EXACT_ROWS = 20_000
"""A segment this small is one cell. Scanning it all takes less time than embedding the query."""

RECALL = 0.98
"""The share of true neighbours that the cells are tuned to reach."""

_TRAINING_ROWS_PER_CELL = 32
_DEVIATIONS = 3.0
_ROUNDS = 8
_TRIAL_QUERIES = 256
_TRIAL_NEIGHBOURS = 10
_BLOCK_ROWS = 4_096

Floats = NDArray[np.float32]
Integers = NDArray[np.int64]


class Cells(NamedTuple):
    """A cell is worth visiting if `query @ centre + slack` exceeds the score to beat."""

    centres: Floats
    slack: Floats
    of_row: Integers


def cells_for(codes: Codes, keys: Integers) -> Cells:
    count, dimensions = codes.coarse.shape
    if count <= EXACT_ROWS:
        anywhere = np.full(1, np.inf, np.float32)
        return Cells(np.zeros((1, dimensions), np.float32), anywhere, np.zeros(count, np.int64))
    shuffled = np.random.default_rng(0).permutation(count)
    size = int(2 * count**0.5)
    centres = _k_means(codes.take(shuffled[: size * _TRAINING_ROWS_PER_CELL]), size)
    of_row, squared_distances = _assign(codes, centres)
    sizes = np.maximum(np.bincount(of_row, minlength=size), 1)
    radii = np.sqrt(np.bincount(of_row, squared_distances, size) / sizes) + 0.01

    # Some rows try themselves as queries, to show how far beyond a centre neighbours reach.
    trial = shuffled[-_TRIAL_QUERIES:]
    queries = codes.take(trial).vectors()
    neighbours, scores = _neighbours(codes, keys, queries, keys[trial])
    homes = of_row[neighbours]
    # By chance alone, a row's cosine with a query strays from its centre's by radius / √dimensions.
    slack = _DEVIATIONS * radii / dimensions**0.5
    promised = np.take_along_axis(queries @ centres.T, homes, 1) + slack[homes]
    # A true neighbour strays further, by a share of its cosine that grows with the cell's spread.
    shortfalls = 1 - promised / np.maximum(scores.min(axis=1, keepdims=True), 1e-3)
    reach = max(np.quantile(shortfalls / radii[homes] ** 2, RECALL), 0)
    gains = 1 / np.maximum(1 - reach * radii**2, 0.05)
    return Cells(
        centres * gains[:, None].astype(np.float32), (slack * gains).astype(np.float32), of_row
    )


def blocks(codes: Codes) -> Iterator[tuple[slice, Floats]]:
    for start in range(0, len(codes.scales), _BLOCK_ROWS):
        rows = slice(start, start + _BLOCK_ROWS)
        yield rows, codes.take(rows).vectors()


def _k_means(sample: Codes, size: int) -> Floats:
    from scipy.sparse import csr_array

    vectors = sample.vectors()
    centres = vectors[:size].copy()
    for _ in range(_ROUNDS):
        of_row, _ = _assign(sample, centres)
        ones = np.ones(len(vectors), np.float32)
        members = csr_array((ones, (of_row, np.arange(len(vectors)))), (size, len(vectors)))
        sizes = members.sum(axis=1)[:, None]
        np.divide(members @ vectors, sizes, out=centres, where=sizes > 0)
    return centres


def _assign(codes: Codes, centres: Floats) -> tuple[Integers, Floats]:
    """Each unit vector's nearest centre, and its squared distance from that."""
    nearest = np.empty(len(codes.scales), np.int64)
    squared_distances = np.empty(len(codes.scales), np.float32)
    halves = (centres**2).sum(axis=1) / 2
    for rows, vectors in blocks(codes):
        closeness = vectors @ centres.T
        closeness -= halves
        nearest[rows] = closeness.argmax(axis=1)
        squared_distances[rows] = np.maximum(1 - 2 * closeness.max(axis=1), 0)
    return nearest, squared_distances


def _neighbours(
    codes: Codes, keys: Integers, queries: Floats, own_keys: Integers
) -> tuple[Integers, Floats]:
    """The exact nearest rows of each query, outside its own document, and their scores."""
    found, found_scores = [], []
    for rows, vectors in blocks(codes):
        scores = np.where(keys[rows] == own_keys[:, None], -1, queries @ vectors.T)
        best = _greatest(scores)
        found.append(best + rows.start)
        found_scores.append(np.take_along_axis(scores, best, 1))
    best = _greatest(scores := np.hstack(found_scores))
    return np.take_along_axis(np.hstack(found), best, 1), np.take_along_axis(scores, best, 1)


def _greatest(scores: Floats) -> Integers:
    count = min(_TRIAL_NEIGHBOURS, scores.shape[1])
    return np.argpartition(scores, -count, axis=1)[:, -count:]
