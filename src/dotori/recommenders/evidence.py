"""What the models are fitted to: a catalogue and a log, and the views of them that models share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from dotori.recommenders.arrays import Keys, Mask, Scores, Times
from dotori.recommenders.clock import Clock
from dotori.recommenders.interactions import NONE, Interactions, Pairs
from dotori.recommenders.sparse import Matrix

MOST_ITEMS_OF_A_USER = 1_000
"""Pairs of items grow with the square of a history, so only its latest items are paired."""


Space = Callable[[Keys], Scores]
"""Gives the vectors of some keys, and zeros for those that have none."""


@dataclass(frozen=True)
class Catalogue:
    """The items, indexed by key."""

    live: Mask
    published: Times
    """NaN where a document has no date."""
    terms: Matrix
    """A row for each key, with the counts of its words and attributes."""
    vectors: Sequence[Space] = ()
    fitted: dict[str, Any] = field(default_factory=dict, init=False)
    """The models that read no events, which one training fits only once."""


class Votes(NamedTuple):
    """One for each user who liked an item, and for each guest's event."""

    items: Keys
    ages: Scores


@dataclass(frozen=True)
class Evidence:
    events: Interactions
    catalogue: Catalogue

    @property
    def size(self) -> int:
        return len(self.catalogue.live)

    @cached_property
    def clock(self) -> Clock:
        return Clock.of(self.events)

    @cached_property
    def pairs(self) -> Pairs:
        """With users numbered from 0 in their order."""
        pairs = self.events.pairs()
        numbers = np.cumsum(np.diff(pairs.users, prepend=NONE) != 0, dtype=np.int32) - 1
        return pairs._replace(users=numbers)

    @cached_property
    def liked(self) -> Pairs:
        """The pairs that attract, with a mean strength of 1."""
        attracts = self.pairs.strengths > 0
        liked = self.pairs if attracts.all() else Pairs._make(c[attracts] for c in self.pairs)
        mean = liked.strengths.mean() if len(liked.items) else np.float32(1)
        return liked._replace(strengths=liked.strengths / mean)

    @cached_property
    def likes(self) -> Matrix:
        """Users by items."""
        users = self.liked.users
        later = np.searchsorted(users, users, side="right") - np.arange(len(users))
        return self.matrix(self.liked, self.liked.strengths, later <= MOST_ITEMS_OF_A_USER)

    @cached_property
    def votes(self) -> Votes:
        events = self.events
        guests = (events.users == NONE) & (events.weights > 0)
        if not guests.any():
            return Votes(self.liked.items, self.clock.ages(self.liked.times))
        times = np.append(self.liked.times, events.times[guests])
        return Votes(np.append(self.liked.items, events.items[guests]), self.clock.ages(times))

    def matrix(self, pairs: Pairs, values: Scores, kept: Mask) -> Matrix:
        from scipy.sparse import csr_array

        places = pairs.users[kept], pairs.items[kept].astype(np.int32)
        users = int(self.pairs.users.max(initial=0)) + 1
        return csr_array((values[kept], places), shape=(users, self.size))

    def by_item(self, items: Keys, weights: Scores | None = None) -> Scores:
        """The count or the sum for each key."""
        return np.bincount(items, weights, self.size).astype(np.float32)
