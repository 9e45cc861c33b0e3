"""What people did lately. It needs no training, so it serves until there is any."""

import time
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dotori.model.event_arrays import EventArrays
from dotori.model.event_settings import EventSettings
from dotori.model.events import PURCHASE
from dotori.model.remembered import remembered
from dotori.model.values import SECONDS_PER_DAY
from dotori.recommend.sources import Keys, Scores, Source, Why, always, scored
from dotori.store.events import EventStore

RECENT_EVENTS = 200_000
HALF_LIFE_SHARE = 0.03
"""Of the time that the events span, but never under a day."""

_CHEAP_EVENTS = 5_000
_REFRESH_SECONDS = 15


class Activity:
    def __init__(self, store: EventStore, settings: EventSettings, size: int) -> None:
        self._made = time.monotonic()
        self._basis = store.version(), settings, size
        last = self._basis[0].sequence
        events = store.arrays(settings, max(last - RECENT_EVENTS, 0), last)
        self._read = len(events)
        self._events: EventArrays = events.take(attracts := events.weights > 0)
        self._weights = events.weights[attracts]
        self._size = max(size, int(events.items.max(initial=0)) + 1)
        self._trend_where = remembered(self._trend_of_context, 64)

    def is_current(self, store: EventStore, settings: EventSettings, size: int) -> bool:
        """A few more events barely change a long log, which is then read only now and then."""
        (then, revision), old_settings, old_size = self._basis
        version = store.version()
        if (version.revision, settings) != (revision, old_settings):
            return False
        news = version.sequence - then + abs(size - old_size)
        is_recent = time.monotonic() < self._made + _REFRESH_SECONDS
        return not news or (is_recent and self._read > max(_CHEAP_EVENTS, 10 * news))

    @cached_property
    def popularity(self) -> Scores:
        return self._sum(self._strengths)

    @cached_property
    def popular(self) -> Source:
        return scored(self.popularity, always(Why("popular")))

    @cached_property
    def trending(self) -> Source:
        kind = "trending" if self._events.timed.any() else "popular"
        return scored(self._sum(self._strengths * self._freshness), always(Why(kind)))

    def trending_in(self, context: dict[str, Any]) -> Source:
        """Each value of the context has an equal say, however many events share it."""
        labels = [f"{name} is {value}" for name, value in context.items()]
        shares = np.array([self._trend_where(name, str(value)) for name, value in context.items()])

        def why(keys: Keys) -> list[Why]:
            return [Why("context", detail=labels[best]) for best in shares[:, keys].argmax(0)]

        return scored(shares.sum(0), why)

    def in_baskets_with(self, key: int) -> Source:
        return scored(_cosines(*self._baskets, key, self._size), always(Why("together", key)))

    def liked_with(self, key: int) -> Source:
        return scored(_cosines(*self._likers, key, self._size), always(Why("also", key)))

    @cached_property
    def _strengths(self) -> Scores:
        """One user's repeats add little, so that nobody makes a trend alone."""
        events = self._events
        codes = events.users.astype(np.int64) << 32 | events.items
        _, pairs, repeats = np.unique(codes, return_inverse=True, return_counts=True)
        strengths: Scores = self._weights / np.where(events.users, repeats[pairs] ** 0.75, 1)
        return strengths

    @cached_property
    def _freshness(self) -> Scores:
        events = self._events
        if not events.timed.any():
            return np.ones(len(events))
        times = np.minimum(events.times, time.time())
        # A few events of today must not make a whole imported log look stale.
        first, last = np.quantile(times[events.timed], [0.01, 0.99])
        half_life = max(HALF_LIFE_SHARE * (last - first), SECONDS_PER_DAY)
        ages = last - np.where(events.timed, np.minimum(times, last), first)
        freshness: Scores = 0.5 ** (ages / half_life)
        return freshness

    @cached_property
    def _baskets(self) -> tuple[Keys, Keys]:
        events = self._events
        return _memberships(np.where(events.types == PURCHASE, events.baskets, 0), events.items)

    @cached_property
    def _likers(self) -> tuple[Keys, Keys]:
        return _memberships(self._events.users, self._events.items)

    def _trend_of_context(self, name: str, value: str) -> Scores:
        contexts = self._events.context_values.items()
        keys = [key for key, known in contexts if name in known and str(known[name]) == value]
        trend = self._sum(self._strengths * self._freshness * np.isin(self._events.contexts, keys))
        return trend / (trend.sum() or 1)

    def _sum(self, by_event: Scores) -> Scores:
        return np.bincount(self._events.items, by_event, self._size).astype(np.float64)


def _memberships(groups: NDArray[np.int32], items: NDArray[np.int32]) -> tuple[Keys, Keys]:
    """Each group with each of its items once. Group 0 is none."""
    codes = np.unique(groups[groups > 0].astype(np.int64) << 32 | items[groups > 0])
    return codes >> 32, codes & 0xFFFF_FFFF


def _cosines(groups: Keys, items: Keys, key: int, size: int) -> Scores:
    """By key, how much an item shares its groups with the given one, up to a constant."""
    shared = np.bincount(items[np.isin(groups, groups[items == key])], minlength=size)
    shared[key : key + 1] = 0
    return shared / np.sqrt(np.maximum(np.bincount(items, minlength=size), 1))
