"""What one request knows of the person that it is for."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from dotori.model.event_arrays import EventArrays
from dotori.model.events import CART, PURCHASE, RATE, TYPES, EventType
from dotori.recommend.sources import Keys, Source, Why, listed
from dotori.recommenders import History, Visit


class Visitor:
    """Tracked events, and after them the items that the request itself names."""

    def __init__(self, events: EventArrays, named: Sequence[int] = ()) -> None:
        self._events = events
        self._named = np.array(named, np.int64)
        self.liked: Keys = np.concatenate([events.items[events.weights > 0], self._named])
        """With the latest last. An item may recur."""

    def latest(self, count: int) -> list[int]:
        """The last items that they liked, with the latest first."""
        return list(dict.fromkeys(self.liked[::-1][: 20 * count].tolist()))[:count]

    def done_with(self, types: Sequence[EventType]) -> Keys:
        events = self._events
        done = np.array([type in types for type in TYPES])[events.types]
        if "rate" in types:
            done |= ~np.isnan(events.ratings)
        return np.concatenate([events.items[done], self._named])

    def visit(self, context: dict[str, Any] | None) -> Visit:
        events, now = self._events, time.time()

        def then(tracked: Any, named: Any) -> Any:
            return np.concatenate([tracked, np.full(len(self._named), named)])

        history = History.of(
            np.concatenate([events.items, self._named]),
            then(events.weights, 1.0),
            then(events.decisive, True),
            then(
                np.where(events.timed, events.times, np.nan), now if events.timed.any() else np.nan
            ),
            then(events.ratings, np.nan),
        )
        return Visit(history, {name: str(value) for name, value in (context or {}).items()}, now)

    def in_their_terms(self, why: Why) -> Why:
        """Name the most telling thing that they did with the item behind a hit."""
        if why.kind != "history":
            return why
        events = self._events
        types = set(events.types[(events.items == why.item) & (events.weights > 0)].tolist())
        for type, deed in ((PURCHASE, "bought"), (RATE, "rated"), (CART, "carted")):
            if type in types:
                return Why(deed, why.item)
        if types or why.item in self._named:
            return Why("viewed" if types else "named", why.item)
        return Why("taste")

    def purchases(self) -> Source:
        """What they bought and kept: most often first, and then latest first."""
        events = self._events
        bought = events.take((events.types == PURCHASE) & (events.weights > 0))
        # The lines of one order are one purchase. With no order or time, each line is one.
        occasions = np.where(bought.timed, bought.times, np.arange(len(bought)))
        occasions = np.where(bought.baskets, -bought.baskets, occasions)
        distinct = np.unique(np.column_stack([bought.items, occasions]), axis=0)
        counts = np.unique(distinct[:, 0], return_counts=True)[1]
        items, ages = np.unique(bought.items[::-1], return_index=True)
        scores = counts + 1 / (2 + ages)
        order = np.argsort(-scores)

        def why(keys: Keys) -> list[Why]:
            times = counts[np.searchsorted(items, keys)].tolist()
            return [Why("again", detail="before" if n == 1 else f"{n} times") for n in times]

        return listed(items[order].astype(np.int64), scores[order] / scores.max(initial=1), why)
