"""Accuracy, and the qualities of recommendations that accuracy misses."""

from collections.abc import Sequence

import numpy as np

from dotori.learn.report import Measures
from dotori.recommenders.arrays import Keys, Mask, Scores
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.funnel import Funnel
from dotori.recommenders.interactions import NONE, Labels

HEAD = 0.2
"""The share of the items, by popularity, that make the head."""
DIVERSITY_SAMPLE = 200


class Yardstick:
    """Measures one list for each user against what that user went on to like."""

    def __init__(
        self,
        wanted: Sequence[Keys],
        obvious: Sequence[Keys],
        funnel: Funnel,
        evidence: Evidence,
        groups: Labels | None,
        k: int,
    ) -> None:
        live, users = evidence.catalogue.live, evidence.likes.shape[0]
        self._k, self._funnel, self._live = k, funnel, live
        self._discounts = _discounts(k)
        self._counts = np.array([len(keys) for keys in wanted])
        self._wanted = wanted
        self._unexpected = np.setdiff1d(_codes(wanted), _codes(obvious))
        self._popularity = funnel.popularity
        self._surprise = -np.log2(((self._popularity + 1) / (users + 1)).clip(max=1))
        self._usual_popularity = _mean(self._popularity[np.concatenate(wanted)])
        self._groups = groups or _by_popularity(self._popularity, live)

    @property
    def groups(self) -> dict[str, float]:
        keys = np.flatnonzero(self._live)
        return self._shares(keys, np.ones(len(keys)))

    def ndcgs(self, lists: Sequence[Keys]) -> Scores:
        """For each user."""
        return ndcgs_of(lists, self._wanted, self._k)

    def measure(self, lists: Sequence[Keys]) -> Measures:
        hits, shown = _hits(lists, _codes(self._wanted), self._k), np.concatenate(lists)
        attention = np.concatenate([self._discounts[: len(keys)] for keys in lists])
        return Measures(
            ndcg=_mean(self.ndcgs(lists)),
            precision=_mean(hits),
            recall=_mean(hits.sum(axis=1) / self._counts),
            coverage=len(np.unique(shown)) / int(self._live.sum()),
            diversity=self._diversity(lists),
            novelty=_mean(self._surprise[shown]),
            serendipity=_mean(_hits(lists, self._unexpected, self._k)),
            popularity_bias=_mean(self._popularity[shown]) / (self._usual_popularity or 1),
            exposure=self._shares(shown, attention),
        )

    def _diversity(self, lists: Sequence[Keys]) -> float | None:
        sample = [keys for keys in lists if len(keys) > 1][:DIVERSITY_SAMPLE]
        if "content" not in self._funnel or not sample:
            return None
        # Each item's likeness to itself is 1.
        totals = np.array([self._funnel.likeness(keys).sum() - len(keys) for keys in sample])
        return 1 - _mean(totals / [len(keys) * (len(keys) - 1) for keys in sample])

    def _shares(self, keys: Keys, weights: np.ndarray) -> dict[str, float]:
        codes, names = self._groups
        grouped = codes[keys] != NONE
        totals = np.bincount(codes[keys][grouped], weights[grouped], len(names))
        return dict(zip(names, (totals / (weights.sum() or 1)).tolist(), strict=True))


def ndcgs_of(lists: Sequence[Keys], wanted: Sequence[Keys], k: int) -> Scores:
    """For each user."""
    ideal = _discounts(k).cumsum()[np.minimum([len(keys) for keys in wanted], k) - 1]
    ndcgs: Scores = _hits(lists, _codes(wanted), k) @ _discounts(k) / ideal
    return ndcgs


def _discounts(k: int) -> np.ndarray:
    return 1 / np.log2(np.arange(2, k + 2))


def _hits(lists: Sequence[Keys], codes: Keys, k: int) -> Mask:
    hits = np.zeros((len(lists), k), np.bool_)
    filled = np.arange(k) < np.array([len(keys) for keys in lists])[:, None]
    hits[filled] = np.isin(_codes(lists), codes)
    return hits


def _by_popularity(popularity: Scores, live: Mask) -> Labels:
    codes = np.where(popularity > 0, 1, 2).astype(np.int32)
    head = min(round(HEAD * live.sum()), np.count_nonzero(popularity))
    codes[np.argsort(-popularity, kind="stable")[:head]] = 0
    return Labels(codes, ["head", "tail", "cold"])


def _codes(lists: Sequence[Keys]) -> Keys:
    """One number for each pair of a user and an item."""
    return np.concatenate([user << 32 | keys for user, keys in enumerate(lists)])


def _mean(values: np.ndarray) -> float:
    return float(values.mean()) if values.size else 0.0
