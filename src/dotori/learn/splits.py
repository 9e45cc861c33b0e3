"""Hide some of a log, so that models fitted to the rest can be tried on it."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from dotori.recommenders.arrays import Codes, Keys, Mask, Scores
from dotori.recommenders.clock import Clock
from dotori.recommenders.history import History, Visit
from dotori.recommenders.interactions import NONE, Interactions, Pairs

HELD_OUT = 0.1
"""The share of the events in one window, or of one user's items."""
ENOUGH_USERS = 30
MOST_WINDOWS = 4
MOST_CASES = 10_000
"""The ranker gains little from more."""

Method = Literal["time", "last_items", "random_items"]
Subset = Callable[[Mask], Interactions]
"""Some rows of the log, with weights that know nothing of the other rows."""


class Split(NamedTuple):
    """Masks over the log's rows."""

    method: Method
    past: Mask
    future: Mask


class Case(NamedTuple):
    """A request as it could have been made, and the items that its user went on to like."""

    visit: Visit
    wanted: Keys
    rated: Keys
    ratings: Scores


def time_splits(events: Interactions) -> list[Split]:
    """Consecutive windows, the latest first. Empty if too few users return within the latest."""
    if not Clock.of(events).span:
        return []
    times = np.fmax(events.times, -np.inf)
    shares = 1 - HELD_OUT * np.arange(MOST_WINDOWS + 1)
    cuts = np.unique(np.quantile(times, shares, method="lower"))[::-1]
    splits: list[Split] = []
    cases = 0
    for end, start in pairwise(cuts):
        split = Split("time", times <= start, (start < times) & (times <= end))
        returning = _returning(events, split)
        if returning < ENOUGH_USERS or (len(splits) > 1 and cases >= MOST_CASES):
            break
        splits.append(split)
        cases += returning
    return splits


def user_split(events: Interactions) -> Split:
    """For a log with no usable times: the last items of a sample of the users."""
    pairs, random = events.pairs(), np.random.default_rng(0)
    if shuffled := _is_sorted_by_item(pairs):
        order = np.lexsort((random.random(len(pairs.users)), pairs.users))
        pairs = Pairs._make(column[order] for column in pairs)
    users, first, lengths = np.unique(pairs.users, return_index=True, return_counts=True)
    chosen = random.permutation(np.flatnonzero(lengths > 1))
    chosen = chosen[:MOST_CASES]
    hidden = np.zeros(len(users), np.int64)
    hidden[chosen] = np.maximum(1, np.round(HELD_OUT * lengths[chosen]))
    late = np.arange(len(pairs.users)) >= np.repeat(first + lengths - hidden, lengths)
    future = np.isin(_codes(events.users, events.items), _codes(pairs.users, pairs.items)[late])
    return Split("random_items" if shuffled else "last_items", ~future, future)


def cases_of(past: Interactions, future: Interactions, most: int = MOST_CASES) -> Iterator[Case]:
    """For a seeded sample of the users who have both a past and something to find."""
    before, after = past.pairs(), future.pairs()
    order = future.chronology()
    users, firsts = np.unique(future.users[order], return_index=True)
    returning = np.flatnonzero(np.isin(users, before.users))
    for chosen in np.random.default_rng(0).permutation(returning):
        user, opening = users[chosen], int(order[firsts[chosen]])
        mine, later = (slice(*np.searchsorted(p.users, [user, user + 1])) for p in (before, after))
        # A view would keep the whole log in memory.
        history = History._make(column[mine].copy() for column in before[1:])
        items, ratings = after.items[later], after.ratings[later]
        new = ~np.isin(items, history.items[history.settled])
        wanted, rated = items[new & (after.strengths[later] > 0)], new & ~np.isnan(ratings)
        if len(wanted) or rated.any():
            yield Case(_visit(history, future, opening), wanted, items[rated], ratings[rated])
            if not (most := most - 1):
                return


def _is_sorted_by_item(pairs: Pairs) -> bool:
    """Whether any two items always come in the same order, as in a file that was sorted.

    A ranker that learnt to guess the last of such items would learn the alphabet.
    """
    first = np.flatnonzero(pairs.users[1:] == pairs.users[:-1])
    before, after = pairs.items[first], pairs.items[first + 1]
    steps, counts = np.unique(before << 32 | after, return_counts=True)
    repeated = np.count_nonzero(counts > 1)
    reversals = np.count_nonzero(np.isin(steps, after << 32 | before))
    return bool(reversals < 0.01 * repeated)


def _visit(history: History, events: Interactions, row: int) -> Visit:
    """The request is taken to come with the user's first hidden event, and in its context."""
    context = {
        field: values[codes[row]]
        for field, (codes, values) in events.contexts.items()
        if codes[row] != NONE
    }
    return Visit(history, context, None if np.isnan(time := events.times[row]) else float(time))


def _returning(events: Interactions, split: Split) -> int:
    users = np.intersect1d(events.users[split.past], events.users[split.future])
    return int(np.count_nonzero(users != NONE))


def _codes(users: Codes, items: Keys) -> Keys:
    return users.astype(np.int64) << 32 | items
