"""Lists of hits to learn from, and how good an order of them is."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.learn.search.examination import Numbers
from dotori.learn.search.showings import Integers
from dotori.ranking.learned.ranker import SCORE_WEIGHT, SearchRanker, Trees
from dotori.ranking.learned.tables import Features, table_of

MOST_FEATURES = 80
"""Documents may have thousands of fields. Those that match most often are kept."""


class Lists(NamedTuple):
    """A row for each hit. The rows of a list lie together."""

    features: Features
    lists: Integers
    queries: Integers
    keys: Integers
    labels: Numbers
    """A grade, or 1 for a click."""
    examined: Numbers
    """The chance that the hit was looked at, and so could earn its label."""
    discounts: Numbers
    """What this place in its list is worth, whichever hit is put there."""

    def take(self, which: NDArray[np.bool_]) -> "Lists":
        features = {name: values[which] for name, values in self.features.items()}
        return Lists._make([features, *(column[which] for column in self[1:])])

    def odds(self, trees: Trees | None) -> Numbers:
        """The log odds of a click, with only these trees to correct the score."""
        prior: Numbers = SCORE_WEIGHT * self.features["score"].astype(np.float64)
        return prior + trees.scores(self.features) if trees else prior

    def odds_served_by(self, ranker: SearchRanker | None) -> Numbers:
        """Through the calls that a search makes, so with the ranker's own click rates."""
        odds = self.odds(None)
        if ranker:
            order = np.argsort(self.queries, kind="stable")
            queries, starts = np.unique(self.queries[order], return_index=True)
            for query, rows in zip(queries.tolist(), np.split(order, starts[1:]), strict=True):
                features = {name: values[rows] for name, values in self.features.items()}
                odds[rows] += SCORE_WEIGHT * ranker.corrections(query, self.keys[rows], features)
        return odds

    def gains(self, odds: Numbers) -> Numbers:
        """Each place's part of the DCG, with each list reordered by the odds.

        A click counts for the inverse of its chance to be seen. That estimates what an order would
        have earned, though it was never shown (Joachims, Swaminathan and Schnabel, 2017).
        """
        order = np.lexsort((self.keys, -odds, self.lists))
        gains: Numbers = (self.labels / self.examined)[order] * self.discounts
        return gains


def discounts(positions: Integers) -> Numbers:
    worth: Numbers = 1 / np.log2(positions + 2)
    return worth


def joined_features(described: Sequence[Features], sizes: Sequence[int]) -> Features:
    seen = Counter(name for features in described for name in features)
    # The best hit's log score is 0, so a list of ties does not name it.
    names = sorted({"score", *(name for name, _ in seen.most_common(MOST_FEATURES))})
    tables = [table_of(each, names, size) for each, size in zip(described, sizes, strict=True)]
    return dict(zip(names, np.hstack(tables), strict=True))
