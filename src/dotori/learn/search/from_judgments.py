"""Fit a ranker to judged queries, and try it on each of them while that one is hidden."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from dotori.learn.report import RankerReport
from dotori.learn.search.comparing import compare, odds_as_new_queries
from dotori.learn.search.examination import Numbers
from dotori.learn.search.lists import Lists, discounts, joined_features
from dotori.learn.search.showings import Integers
from dotori.learn.search.trees import fit_general
from dotori.learn.search.verdicts import too_few, verdict
from dotori.ranking.learned.clicks import Clicks
from dotori.ranking.learned.ranker import SearchRanker
from dotori.ranking.learned.tables import Features

LEAST_QUERIES = 30
"""That find something relevant, and that the live ranker was not fitted to."""
CUTOFF = 10


class Judged(NamedTuple):
    """The top of one query's list."""

    query: int
    keys: Integers
    features: Features
    grades: Numbers

    def with_rates(self, clicks: Clicks) -> Self:
        return self._replace(features=self.features | clicks.features(self.query, self.keys))


def train(
    judged: Sequence[Judged], live: SearchRanker | None
) -> tuple[SearchRanker | None, RankerReport]:
    """Gives a ranker only if it beats the live one. What that learnt from clicks is kept."""
    found = sum(int(np.count_nonzero(each.grades > 0)) for each in judged)
    report = RankerReport("judgments", len(judged), found, len({each.query for each in judged}))
    judged, live = [each for each in judged if (each.grades > 0).any()], live or SearchRanker()
    queries = np.unique(np.array([each.query for each in judged], np.int64))
    if (needed := LEAST_QUERIES - len(np.setdiff1d(queries, live.judged_queries))) > 0:
        return None, too_few(report, needed)

    lists = lists_of([each.with_rates(live.clicks) for each in judged])
    unseen = ~np.isin(lists.queries, live.judged_queries)
    odds, tried = odds_as_new_queries(lists)[unseen], lists.take(unseen)
    ranker = replace(live, general=fit_general(lists), judged_queries=queries)
    return verdict(report, ranker, compare(tried, tried.odds(live.general), odds, tried.queries))


def lists_of(judged: Sequence[Judged]) -> Lists:
    """Discounts are scaled by each list's best order, so that its gains add up to its nDCG."""
    sizes = [len(each.keys) for each in judged]
    labels = [each.grades.clip(min=0) for each in judged]
    worths = [discounts(np.arange(size)) * (np.arange(size) < CUTOFF) for size in sizes]
    ideals = [np.sort(grades)[::-1] @ worth for grades, worth in zip(labels, worths, strict=True)]
    return Lists(
        joined_features([each.features for each in judged], sizes),
        np.repeat(np.arange(len(judged)), sizes),
        np.repeat([each.query for each in judged], sizes),
        np.concatenate([each.keys for each in judged]),
        np.concatenate(labels),
        np.ones(sum(sizes)),
        np.concatenate(worths) / np.repeat(ideals, sizes),
    )
