"""Whether one order of held-out lists is better than another, beyond doubt."""

import numpy as np

from dotori.learn.report import Comparison
from dotori.learn.search.examination import Numbers
from dotori.learn.search.lists import Lists
from dotori.learn.search.showings import Integers
from dotori.learn.search.trees import fit_general

CONFIDENCE = 0.99
"""Two-sided. A server asks every day, so a lax bar would soon be cleared by luck."""
LEAST_LIFT = 0.01
FOLDS = 3


def compare(lists: Lists, live: Numbers, new: Numbers, sources: Integers) -> Comparison:
    """The rows of one source, a person or a query, count as one observation for the margin."""
    from scipy.special import stdtrit

    owners = np.unique(sources if np.ptp(sources) else lists.lists, return_inverse=True)[1]
    before, after = (np.bincount(owners, lists.gains(odds)) for odds in (live, new))
    count, total = len(np.unique(lists.lists)), float(before.sum()) or 1.0
    lift = float(after.sum() - before.sum()) / total
    freedom = max(len(before) - 1, 1)
    error = np.sqrt(((after - before - lift * before) ** 2).sum() * len(before) / freedom) / total
    margin = float(stdtrit(freedom, (1 + CONFIDENCE) / 2) * error)
    return Comparison(count, float(before.sum()) / count, float(after.sum()) / count, lift, margin)


def is_better(comparison: Comparison) -> bool:
    return comparison.lift > max(comparison.margin, LEAST_LIFT)


def odds_as_new_queries(lists: Lists) -> Numbers:
    """Each query's odds by general trees that were fitted to other queries."""
    folds = np.unique(lists.queries, return_inverse=True)[1] % FOLDS
    odds = np.zeros(len(folds))
    for fold in range(FOLDS):
        hidden = folds == fold
        odds[hidden] = lists.take(hidden).odds(fit_general(lists.take(~hidden)))
    return odds
