"""The second stage of the funnel: a weighted sum of the features, corrected by boosted trees."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from dotori.native import kernel
from dotori.recommenders.arrays import Codes, Scores, frozen
from dotori.recommenders.features import FEATURES

BLEND = {
    "gf_cf": 0.3,
    "gf_cf.links": 0.2,
    "als": 0.25,
    "item_knn": 0.05,
    "user_knn": 0.2,
    "next": 0.2,
    "together": 0.05,
    "content": 0.3,
    "content.recent": 0.1,
    "trending": 0.45,
    "trending.growth": 0.4,
    "context": 0.5,
}
"""The weights that serve until there are events enough to learn others."""


class Forest(NamedTuple):
    """The nodes of all the trees. Serving needs no LightGBM, and pays none of its overhead."""

    roots: Codes
    depths: Codes
    features: Codes
    thresholds: Scores
    """A greater value goes right. A leaf's is infinite."""
    lefts: Codes
    """The right child follows the left one. A leaf is its own left child."""
    values: Scores

    def scores(self, table: Scores) -> Scores:
        scores = np.zeros(table.shape[1], np.float32)
        _add_leaves(self, table, np.empty(len(scores), np.uint32), scores)
        return scores

    def credits(self, table: Scores) -> Scores:
        """What each feature (a row) adds to each candidate's score."""
        credits = np.zeros(table.shape, np.float32)
        _credit_paths(self, np.ascontiguousarray(table), credits)
        return credits


@dataclass(frozen=True)
class Ranker:
    weights: Scores
    forest: Forest | None = None

    @classmethod
    def blend(cls, weights: Mapping[str, float] = BLEND) -> Self:
        return cls(frozen([weights.get(name, 0) for name in FEATURES]))

    def scores(self, table: Scores) -> Scores:
        scores = self.weights @ table
        return scores + self.forest.scores(table) if self.forest else scores

    def credits(self, table: Scores, usual: Scores) -> Scores:
        """What each feature (a row) adds to each candidate's score, against usual features."""
        credits = self.weights[:, None] * (table - usual[:, None])
        return credits + self.forest.credits(table) if self.forest else credits


@kernel
def _add_leaves(forest: Forest, table: Scores, nodes: Codes, scores: Scores) -> None:
    """All candidates descend a tree together and with no branch, so that their steps overlap."""
    for tree, root in enumerate(forest.roots):
        for column in range(len(scores)):
            nodes[column] = root
        for _ in range(forest.depths[tree]):
            for column in range(len(scores)):
                node = nodes[column]
                value = table[np.uint32(forest.features[node]), column]
                nodes[column] = forest.lefts[node] + (value > forest.thresholds[node])
        for column in range(len(scores)):
            scores[column] += forest.values[nodes[column]]


@kernel
def _credit_paths(forest: Forest, table: Scores, credits: Scores) -> None:
    """Each split's feature gets the change in value that it brought (Saabas's method)."""
    for column in range(table.shape[1]):
        for tree, node in enumerate(forest.roots):
            for _ in range(forest.depths[tree]):
                feature = forest.features[node]
                child = forest.lefts[node] + (table[feature, column] > forest.thresholds[node])
                credits[feature, column] += forest.values[child] - forest.values[node]
                node = child
