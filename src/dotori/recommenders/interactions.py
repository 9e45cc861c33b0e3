"""A log of events as parallel arrays, and what it says of each pair of a user and an item."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from dotori.model.event_arrays import GUEST, EventArrays
from dotori.native import kernel
from dotori.recommenders.arrays import Codes, Keys, Mask, Scores, Times

NONE = -1
"""In place of a guest's number, a basket or a context's value."""
MOST_CONTEXT_FIELDS = 16


class Labels(NamedTuple):
    """A column of texts, as positions in `values`."""

    codes: Codes
    values: Sequence[str]


class Pairs(NamedTuple):
    """One entry for each user and item, user by user, and each user's latest last."""

    users: Codes
    items: Keys
    strengths: Scores
    settled: Mask
    """Whether any event was decisive."""
    times: Times
    ratings: Scores


class Interactions(NamedTuple):
    """Events in order of arrival. A missing time or rating is NaN."""

    users: Codes
    items: Keys
    weights: Scores
    """On any scale. It is at most 0 for a low rating, a dislike or a return."""
    decisive: Mask
    """True for a purchase, rating, dislike or return, and false for a view, click or cart."""
    times: Times
    ratings: Scores
    baskets: Codes
    contexts: Mapping[str, Labels]

    @classmethod
    def of(
        cls,
        users: ArrayLike,
        items: ArrayLike,
        weights: ArrayLike | None = None,
        decisive: ArrayLike | None = None,
        times: ArrayLike | None = None,
        ratings: ArrayLike | None = None,
        baskets: ArrayLike | None = None,
        contexts: Mapping[str, Labels] | None = None,
    ) -> Self:
        """With only users and items, the events are undated purchases."""
        count = np.size(items)

        def column(given: ArrayLike | None, default: float, kind: DTypeLike) -> NDArray[Any]:
            return np.full(count, default, kind) if given is None else np.asarray(given, kind)

        return cls(
            column(users, NONE, np.int32),
            column(items, NONE, np.int64),
            column(weights, 1, np.float32),
            column(decisive, True, np.bool_),
            column(times, np.nan, np.float64),
            column(ratings, np.nan, np.float32),
            column(baskets, NONE, np.int32),
            contexts or {},
        )

    @classmethod
    def from_log(cls, log: EventArrays) -> Self:
        fields = Counter(field for context in log.context_values.values() for field in context)
        return cls.of(
            np.where(log.users == GUEST, NONE, log.users),
            log.items,
            log.weights,
            log.decisive,
            log.times if log.timed.all() else np.where(log.timed, log.times, np.nan),
            log.ratings,
            np.where(log.baskets, log.baskets, NONE),
            {field: _labels(log, field) for field, _ in fields.most_common(MOST_CONTEXT_FIELDS)},
        )

    def take(self, rows: Keys | Mask | slice) -> "Interactions":
        contexts = {name: Labels(codes[rows], of) for name, (codes, of) in self.contexts.items()}
        return Interactions._make([*(column[rows] for column in self[:-1]), contexts])

    def chronology(self) -> Keys:
        """The rows from first to last. Undated events come first, and ties keep their order."""
        return np.argsort(np.fmax(self.times, -np.inf), kind="stable")

    def pairs(self) -> Pairs:
        """Merge each user's events on one item. Training and serving both go through here."""
        order = self.chronology()
        order = order[self.users[order] != NONE]
        order = order[np.argsort(self.users[order], kind="stable")]
        items = self.items[order]
        users, count = self.users[order], len(order)
        merged = Pairs(
            users,
            items,
            self.weights[order],
            self.decisive[order],
            self.times[order],
            self.ratings[order],
        )
        is_last, repelled = np.ones(count, np.bool_), np.zeros(count, np.bool_)
        by_item = np.lexsort((items, users))
        _merge(merged, by_item, is_last, repelled)
        # The root keeps a hundred views of one item from drowning the rest of a history.
        np.sqrt(merged.strengths, out=merged.strengths)
        merged.strengths[repelled] = 0
        return Pairs._make(column[is_last] for column in merged)


def _labels(log: EventArrays, field: str) -> Labels:
    codes = np.full(max(log.context_values) + 1, NONE, np.int32)
    numbers: dict[str, int] = {}
    for key, context in log.context_values.items():
        if (value := context.get(field)) is not None:
            codes[key] = numbers.setdefault(str(value), len(numbers))
    return Labels(codes[log.contexts], list(numbers))


@kernel
def _merge(events: Pairs, by_item: Keys, is_last: Mask, repelled: Mask) -> None:
    """Carry each pair's totals forward to its last event. The latest decisive one has the say."""
    before = -1
    for row in by_item:
        decisive = events.settled[row]
        repelled[row] = decisive and events.strengths[row] <= 0
        events.strengths[row] = max(events.strengths[row], 0)
        same_user = before >= 0 and events.users[before] == events.users[row]
        if same_user and events.items[before] == events.items[row]:
            is_last[before] = False
            events.strengths[row] += events.strengths[before]
            if not decisive:
                events.settled[row], repelled[row] = events.settled[before], repelled[before]
            if np.isnan(events.ratings[row]):
                events.ratings[row] = events.ratings[before]
        before = row
