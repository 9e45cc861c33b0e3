"""Count clicks, looks and preferences: in all for serving, and as they stood for training."""

import numpy as np

from dotori.learn.search.examination import Numbers, at
from dotori.learn.search.showings import Integers, Showings
from dotori.ranking.learned.clicks import Clicks, Tallies, click_features
from dotori.ranking.learned.tables import Features


def clicks_of(showings: Showings, curve: Numbers) -> Clicks:
    own = _own_tallies(showings, curve)
    firsts, pairs = showings.pairs()
    documents, owners = np.unique(showings.keys, return_inverse=True)
    of_pairs = showings.queries[firsts], showings.keys[firsts], _totals(own, pairs)
    return Clicks(*of_pairs, documents, _totals(own, owners))


def features_at_the_time(showings: Showings, curve: Numbers, rows: Integers) -> Features:
    """What some rows would have been served with, had training run just before each search."""
    own, (_, pairs) = _own_tallies(showings, curve), showings.pairs()
    return click_features(_earlier(own, pairs, rows), _earlier(own, showings.keys, rows))


def _own_tallies(showings: Showings, curve: Numbers) -> Numbers:
    """A click is preferred to each result above it that was skipped (Joachims, 2002)."""
    searches, clicked = showings.searches, showings.clicked
    starts, ends = (searches.searchsorted(searches, side) for side in ("left", "right"))
    clicks_before = np.append(0, clicked.cumsum())
    above = clicks_before[:-1] - clicks_before[starts]
    wins = clicked * (np.arange(len(searches)) - starts - above)
    losses = ~clicked * (clicks_before[ends] - clicks_before[1:])
    return np.array([clicked, at(curve, showings.positions), wins, losses])


def _totals(own: Numbers, groups: Integers) -> Tallies:
    return np.array([np.bincount(groups, tally) for tally in own], np.float32)


def _earlier(own: Numbers, groups: Integers, rows: Integers) -> Tallies:
    """For some rows, the sum over the earlier ones of their group. A search has one at most."""
    order = np.argsort(groups, kind="stable")
    places = np.argsort(order)[rows]
    starts = groups[order].searchsorted(groups[rows])
    running = (np.append(0, tally[order].cumsum()) for tally in own)
    return np.array([sums[places] - sums[starts] for sums in running], np.float32)
