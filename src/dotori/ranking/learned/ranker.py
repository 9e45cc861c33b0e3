"""LambdaMART's trees, as a correction to the score that a search already has.

    log odds = SCORE_WEIGHT * log(score) + general trees + familiar trees

So with no trees nothing changes, and far down a list, where nobody clicked, the score still tells.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from dotori.ranking.learned.clicks import Clicks
from dotori.ranking.learned.tables import Features, table_of

if TYPE_CHECKING:
    from dotori.recommenders.ranker import Forest

SCORE_WEIGHT = 3.0


@dataclass(frozen=True)
class Trees:
    forest: "Forest"
    gains: dict[str, float]
    """The features in the order of the forest's numbers, each with the gain of its splits."""

    def scores(self, features: Features) -> NDArray[np.float32]:
        return self.forest.scores(table_of(features, list(self.gains), len(features["score"])))

    def credits(self, features: Features) -> Features:
        table = table_of(features, list(self.gains), len(features["score"]))
        return dict(zip(self.gains, self.forest.credits(table), strict=True))


@dataclass(frozen=True)
class SearchRanker:
    clicks: Clicks = field(default_factory=Clicks.none)
    general: Trees | None = None
    """For every query. It is there only if it did better on queries that it had not seen."""
    familiar: Trees | None = None
    """Only for the queries in `clicks`, so what it learns by heart cannot harm a new one."""
    learned_until: float = 0.0
    """The time of the last search whose clicks it has seen."""
    judged_queries: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    """Those that the general trees were fitted to, if that was from judgments."""

    def stages(self, query: int) -> list[Trees]:
        familiar = self.familiar if self.clicks.knows(query) else None
        return [trees for trees in (self.general, familiar) if trees]

    def corrections(
        self, query: int, keys: NDArray[np.int64], features: Features
    ) -> NDArray[np.float64]:
        """What to add to the logarithm of each score."""
        features = features | self.clicks.features(query, keys)
        total = np.zeros(len(keys))
        for trees in self.stages(query):
            total += (scores := trees.scores(features))
            if trees is self.familiar:
                total -= _unearned(scores, features)
        return total / SCORE_WEIGHT

    def credits(self, query: int, keys: NDArray[np.int64], features: Features) -> Features:
        """Each feature's part in the corrections, give or take a constant."""
        features = features | self.clicks.features(query, keys)
        credits: Features = defaultdict(lambda: np.zeros(len(keys)))
        for trees in self.stages(query):
            for name, values in trees.credits(features).items():
                credits[name] += values / SCORE_WEIGHT
            if trees is self.familiar:
                credits["never shown"] -= _unearned(trees.scores(features), features) / SCORE_WEIGHT
        return credits

    def importance(self) -> dict[str, float]:
        """Each feature's share of the gain, with the greatest first."""
        gains: dict[str, float] = defaultdict(float)
        for trees in filter(None, (self.general, self.familiar)):
            for name, gain in trees.gains.items():
                gains[name] += gain
        used = sorted(filter(gains.get, gains), key=lambda name: -gains[name])
        return {name: gains[name] / sum(gains.values()) for name in used}


def _unearned(scores: NDArray[np.float32], features: Features) -> NDArray[np.float32]:
    """No log can vouch for a hit that was never shown, so it gains no more than a usual shown one.

    Otherwise every hit that people skip would yield its place to something untried.
    """
    shown = features["clicks.query.looks"] > 0
    known = np.sort(scores[shown])
    usual = known[(len(known) - 1) // 2] if len(known) else np.inf
    excess: NDArray[np.float32] = np.maximum(scores - usual, 0) * ~shown
    return excess
