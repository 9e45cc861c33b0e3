"""What the ranker knows of a query and its candidates. Serving, the log and training share it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.model.retrieval import Candidates, FieldCounts, Matches, Pair, Retrieval, Snapshot
from dotori.model.scope import Visible
from dotori.model.signals import LinkRanks, Signals
from dotori.ranking.fusion import Scores
from dotori.ranking.learned.tables import Features
from dotori.ranking.proximity import REACH
from dotori.ranking.signals import freshness, link_strength

Taste = Callable[[NDArray[np.int64]], Features]
"""Gives one user's liking for some keys."""

LEAST_SHARE = 1e-3
"""Of the best score. A logarithm needs a floor, and a cosine may even be negative."""


class Words(NamedTuple):
    """A query, as the index was asked it."""

    retrieval: Retrieval
    pairs: Sequence[Pair]
    length: int


class Describer(NamedTuple):
    """It holds one moment and no list of matches, so the log may keep it and call it later."""

    snapshot: Snapshot
    words: Words
    best_score: float
    visible: Visible
    signals: Signals
    ranks: LinkRanks
    today: int
    numeric_fields: Sequence[str]
    taste: Taste | None

    def describe(self, candidates: Candidates, cosines: Scores | None) -> Features:
        """No value depends on which other candidates are described."""
        features: Features = {"score": np.log(self.shares(candidates.scores))}
        features |= _text(self.snapshot.match(self.words.retrieval), self.words, candidates)
        if cosines is not None:
            features["meaning"] = cosines
        if len(self.ranks.keys):
            features["pagerank"] = link_strength(self.ranks, candidates.keys)
        features |= self._columns(candidates)
        return features | self.taste(candidates.keys) if self.taste else features

    def shares(self, scores: Scores) -> Scores:
        if self.best_score <= 0:
            return np.ones(len(scores))
        return np.maximum(scores / self.best_score, LEAST_SHARE)

    def _columns(self, candidates: Candidates) -> Features:
        """A hidden field must not show through the order of the hits."""
        date = self.signals.date_field
        is_dated = date in self.snapshot.fields and date in self.visible
        fields = [field for field in self.numeric_fields if field in self.visible]
        if not (is_dated or fields):
            return {}
        rows = self.snapshot.rows_of(candidates)
        features: Features = {f"number:{field}": rows.numbers(field) for field in fields}
        if is_dated:
            features["freshness"] = freshness(rows, self.signals, self.today)
        return features


def _text(matches: Matches, words: Words, candidates: Candidates) -> Features:
    retrieval = words.retrieval
    worths = np.array([weight * matches.idf(terms) for terms, weight in retrieval.clauses.items()])
    worths = worths[:, None] / (worths.sum() or 1)
    features: Features = {"query.length": np.full(len(candidates.keys), float(words.length))}
    anywhere = np.zeros((len(worths), len(candidates.keys)), np.bool_)
    for field, counts in matches.field_counts(candidates).items():
        anywhere |= (held := counts.frequencies > 0)
        coverage = (worths * held).sum(axis=0)
        features[f"text:{field}"] = (worths * _bm25(counts, retrieval)).sum(axis=0)
        features[f"coverage:{field}"] = coverage
        # 1 for a field that holds the whole query, and nothing else.
        longer = np.maximum(counts.lengths, words.length)
        features[f"exactness:{field}"] = (
            coverage * np.minimum(counts.lengths, words.length) / longer
        )
    features["coverage"] = (worths * anywhere).sum(axis=0)
    if words.pairs:
        adjacent, near = matches.closeness(words.pairs, candidates, REACH)
        features["proximity.adjacent"] = (adjacent / (adjacent + 1)).sum(axis=0) / len(adjacent)
        features["proximity.near"] = (near / (near + 1)).sum(axis=0) / len(near)
    return features


def _bm25(counts: FieldCounts, retrieval: Retrieval) -> Scores:
    """The part that saturates, from 0 to 1."""
    k1, b = retrieval.scoring.k1, retrieval.scoring.b
    damping = k1 * (1 - b + b * counts.lengths / (counts.average_length or 1))
    return counts.frequencies / np.maximum(counts.frequencies + damping, 1)
