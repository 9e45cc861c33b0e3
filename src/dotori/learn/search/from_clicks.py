"""Fit a ranker to the earlier searches of the log, and try it on the later ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from dotori.insights import Impression
from dotori.learn.report import RankerReport
from dotori.learn.search.comparing import compare, is_better, odds_as_new_queries
from dotori.learn.search.examination import Numbers, at, examination
from dotori.learn.search.lists import Lists, discounts, joined_features
from dotori.learn.search.showings import Integers, Showings
from dotori.learn.search.tallies import clicks_of, features_at_the_time
from dotori.learn.search.trees import fit_familiar, fit_general
from dotori.learn.search.verdicts import too_few, verdict
from dotori.model.protocols import Progress, silent
from dotori.ranking.learned.ranker import SearchRanker, Trees
from dotori.ranking.learned.tables import Features, decoded

LEAST_SEARCHES = 200
"""With a click."""
LEAST_NEW_SEARCHES = 100
"""With a click, since the live ranker was trained."""
MOST_SEARCHES = 50_000
"""The trees learn from the latest clicked searches. Click rates count them all."""
HELD_OUT = 0.2
LEAST_QUERIES = 30
SEARCHES_OF_A_QUERY = 20
"""The most that general trees see, so that a few popular queries do not speak for all."""
LEAST_EXAMINATION = 0.02
"""Without a floor, one deep click could decide a comparison."""

Described = dict[int, tuple[Features, list[int]]]
"""By the place of each clicked search in the log: its features, and which hits they are of."""

_STAGE = "Training the search ranker"


def train(
    log: Sequence[Impression],
    keys: Mapping[str, int],
    live: SearchRanker | None,
    progress: Progress = silent,
    curve: Numbers | None = None,
) -> tuple[SearchRanker | None, RankerReport]:
    """Gives a ranker only if it beats the live one. A `curve` stands in for the estimate."""
    clicks, queries = sum(len(shown.clicks) for shown in log), {shown.key for shown in log}
    report = RankerReport("clicks", len(log), clicks, len(queries))
    searches = list(described := described_in(log))
    seen = sum(log[search].timestamp <= live.learned_until for search in searches) if live else 0
    fresh = len(searches) - seen
    if (needed := max(LEAST_SEARCHES - len(searches), LEAST_NEW_SEARCHES - fresh)) > 0:
        return None, too_few(report, needed)

    progress(_STAGE, 0, 4)
    showings = Showings.of(log, keys)
    curve = examination(showings) if curve is None else curve
    lists = lists_of(showings, described, curve)
    # The live ranker must not have seen the later searches either.
    cut = searches[-min(int(HELD_OUT * len(searches)), fresh // 2)]
    earlier, later = lists.take(lists.lists < cut), lists.take(lists.lists >= cut)
    progress(_STAGE, 1, 4)
    judged = live if live and len(live.judged_queries) else None
    is_general = _generalizes(earlier, judged.general if judged else None)
    progress(_STAGE, 2, 4)

    def fit(lists: Lists, showings: Showings) -> SearchRanker:
        ranker = SearchRanker() if is_general or not judged else judged
        general = fit_general(_evened(lists)) if is_general else ranker.general
        familiar, clicks = fit_familiar(lists, general), clicks_of(showings, curve)
        return replace(ranker, clicks=clicks, general=general, familiar=familiar)

    ranker = fit(earlier, showings.before(cut))
    odds = later.odds_served_by(live), later.odds_served_by(ranker)
    comparison = compare(later, *odds, _people(log)[later.lists])
    progress(_STAGE, 3, 4)
    if is_better(comparison):
        ranker = replace(fit(lists, showings), learned_until=log[-1].timestamp)
    progress(_STAGE, 4, 4)
    return verdict(replace(report, examination=curve.tolist()), ranker, comparison)


def lists_of(showings: Showings, described: Described, curve: Numbers) -> Lists:
    starts = showings.searches.searchsorted(list(described))
    features, places = zip(*described.values(), strict=True)
    rows = np.concatenate([start + np.array(p) for start, p in zip(starts, places, strict=True)])
    logged = joined_features(features, list(map(len, places)))
    return Lists(
        logged | features_at_the_time(showings, curve, rows),
        showings.searches[rows],
        showings.queries[rows],
        showings.keys[rows],
        showings.clicked[rows].astype(np.float64),
        at(curve, showings.positions[rows]).clip(min=LEAST_EXAMINATION),
        discounts(showings.positions[rows]),
    )


def described_in(log: Sequence[Impression]) -> Described:
    """A list with no click prefers nothing, so it counts only towards the rates."""
    clicked = [
        (n, shown.features) for n, shown in enumerate(log) if shown.clicks and shown.features
    ]
    return {n: found for n, blob in clicked[-MOST_SEARCHES:] if (found := decoded(blob))}


def _generalizes(lists: Lists, rival: Trees | None) -> bool:
    if len(np.unique(lists.queries)) < LEAST_QUERIES:
        return False
    lists = _evened(lists)
    return is_better(compare(lists, lists.odds(rival), odds_as_new_queries(lists), lists.queries))


def _evened(lists: Lists) -> Lists:
    """The latest few searches of each query."""
    searches, firsts = np.unique(lists.lists, return_index=True)
    order = np.lexsort((-searches, lists.queries[firsts]))
    queries = lists.queries[firsts][order]
    turns = np.arange(len(order)) - queries.searchsorted(queries)
    return lists.take(np.isin(lists.lists, searches[order][turns < SEARCHES_OF_A_QUERY]))


def _people(log: Sequence[Impression]) -> Integers:
    people = [shown.searcher or shown.id for shown in log]
    numbers = dict(zip(dict.fromkeys(people), count()))
    return np.array([numbers[person] for person in people])
