"""What the ranker knows of each item, whoever asks."""

from collections.abc import Callable

import numpy as np

from dotori.recommenders.arrays import Keys, Scores, frozen
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.models.charts import HALF_LIFE, trend

PRIOR_COUNT = 5
"""An item's mean is shrunk as if it had this many more values, each of them average."""


def _popularity(evidence: Evidence) -> Scores:
    return _log_share(evidence.by_item(evidence.votes.items))


def _trend(half_life: float) -> Callable[[Evidence], Scores]:
    return lambda evidence: _log_share(trend(evidence, half_life))


def _growth(evidence: Evidence) -> Scores:
    return _trend(HALF_LIFE)(evidence) - _popularity(evidence)


def _age(evidence: Evidence) -> Scores:
    """Of the item's first event."""
    ages = np.zeros(evidence.size, np.float32)
    np.maximum.at(ages, *evidence.votes)
    np.log(ages + 0.01, out=ages)
    return ages


def _regulars(evidence: Evidence) -> Scores:
    """Popularity among users who had a history already, as those whom the ranker serves have."""
    pairs = evidence.pairs
    later = np.flatnonzero(np.diff(pairs.users) == 0) + 1
    fade = np.exp2(-evidence.clock.ages(pairs.times[later]) / (5 * HALF_LIFE))
    return _log_share(evidence.by_item(pairs.items[later], fade))


def _audience(evidence: Evidence) -> Scores:
    """How long its users' histories are."""
    pairs = evidence.pairs
    return _means(evidence, pairs.items, np.log(np.bincount(pairs.users))[pairs.users])


def _approval(evidence: Evidence) -> Scores:
    """How strongly it attracts those who meet it."""
    pairs = evidence.pairs
    return _means(evidence, pairs.items, pairs.strengths / (pairs.strengths.sum() or 1))


FACTS: dict[str, Callable[[Evidence], Scores]] = {
    "popular": _popularity,
    "popular.regulars": _regulars,
    "popular.audience": _audience,
    "popular.approval": _approval,
    "trending": _trend(HALF_LIFE),
    "trending.fast": _trend(HALF_LIFE / 5),
    "trending.slow": _trend(HALF_LIFE * 5),
    "trending.growth": _growth,
    "trending.age": _age,
}


def facts_of(evidence: Evidence) -> Scores:
    """A row for each key."""
    return frozen(np.column_stack([fact(evidence) for fact in FACTS.values()]))


def _log_share(totals: Scores) -> Scores:
    """Against the mean of the items that have any, so that it holds as the log grows."""
    mean = totals.sum() / max(np.count_nonzero(totals), 1)
    # The half keeps one or two votes in a small log from looking like a landslide.
    shares: Scores = np.log((totals + 0.5) / (mean + 0.5) + 0.1)
    return shares


def _means(evidence: Evidence, items: Keys, values: Scores) -> Scores:
    """Each item's mean of positive values, as the log of its ratio to the mean of all."""
    mean = (values.sum() / max(len(values), 1)) or 1
    totals = evidence.by_item(items, values / mean) + PRIOR_COUNT
    ratios: Scores = np.log(totals / (evidence.by_item(items) + PRIOR_COUNT))
    return ratios
