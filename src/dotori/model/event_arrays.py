"""Events as parallel arrays, and what each says of its user's taste."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dotori.model.events import DISLIKE, PURCHASE, RATE, RETURN
from dotori.model.lazy import lazy

GUEST = 0
"""The user key of events with no user. Likewise, 0 is no basket and no context."""

COLUMNS = (
    "users",
    "items",
    "types",
    "times",
    "timed",
    "ratings",
    "quantities",
    "baskets",
    "contexts",
)

_USUAL_SCALES = ((1.0, 5.0), (1.0, 10.0), (0.0, 100.0))
_STRAY_SHARE = 0.01


class RatingScale(NamedTuple):
    low: float = 1.0
    high: float = 5.0

    @classmethod
    def detected(cls, counts: Mapping[float, int]) -> Self:
        """The scale that holds these ratings, but for a few strays."""
        if not counts:
            return cls()
        low, high = np.quantile(
            list(counts),
            [_STRAY_SHARE, 1 - _STRAY_SHARE],
            weights=list(counts.values()),
            method="inverted_cdf",
        ).tolist()
        if low < 0:
            return cls(-max(-low, high), max(-low, high))
        # If all are 1, they may be the worst of five stars, so it takes a lower one to show thumbs.
        if low < high == 1 and counts.keys() != {0.5, 1}:
            return cls(0.0, 1.0)
        return cls(*next((scale for scale in _USUAL_SCALES if high <= scale[1]), (0.0, high)))

    def liking(self, ratings: NDArray[np.float32]) -> NDArray[np.float32]:
        """From -1 for the lowest rating, through 0 in the middle, to 1 for the highest."""
        return np.clip(2 * (ratings - self.low) / (self.high - self.low) - 1, -1, 1)


@dataclass(frozen=True, eq=False)
class EventArrays:
    """Events from oldest to newest. Those of the same time are in the order that they came."""

    users: NDArray[np.int32]
    """Keys of the event store. An erased user's key is never used again."""
    items: NDArray[np.int32]
    """Document keys."""
    types: NDArray[np.int8]
    times: NDArray[np.float64]
    """In Unix seconds. For an event with no timestamp, when its file or call arrived."""
    timed: NDArray[np.bool_]
    """False for the events of a log with no timestamps. Only their order means anything."""
    ratings: NDArray[np.float32]
    """NaN where there is none."""
    quantities: NDArray[np.float32]
    baskets: NDArray[np.int32]
    contexts: NDArray[np.int32]
    context_values: Mapping[int, Mapping[str, Any]]
    """What the keys in `contexts` stand for."""
    weight_by_type: Sequence[float]
    scale: RatingScale

    def __len__(self) -> int:
        return len(self.items)

    def take(self, which: slice | NDArray[np.intp] | NDArray[np.bool_]) -> Self:
        """Some of the events. Their weights know nothing of the others, so a split cannot leak."""
        return replace(self, **{name: getattr(self, name)[which] for name in COLUMNS})

    @property
    def decisive(self) -> NDArray[np.bool_]:
        """Whether an event is a verdict on its item. Sending back a part of an order is none."""
        is_verdict: NDArray[np.bool_] = (self.types >= PURCHASE) | ~np.isnan(self.ratings)
        is_verdict[(self.types == RETURN) & (self.weights == 0)] = False
        return is_verdict

    @lazy
    def weights(self) -> NDArray[np.float32]:
        """How much each event attracts its user to its item, or if negative repels.

        Only a user's last opinion of an item counts. If that is bad, or if all that was bought
        went back, no event of the pair attracts.
        """
        weights = np.array(self.weight_by_type, np.float32)[self.types]
        rated = ~np.isnan(self.ratings)
        against = (self.types == DISLIKE) | (self.types == RETURN)
        if not (rated.any() or against.any()):
            return weights
        weights[rated] = self.weight_by_type[RATE] * self.scale.liking(self.ratings[rated])
        weights[against] = -np.array(self.weight_by_type, np.float32)[self.types[against]]

        known = np.flatnonzero(self.users != GUEST)
        codes = self.users[known].astype(np.int64) << 32 | self.items[known]
        pairs = np.unique(codes, return_inverse=True)[1]
        types, settled = self.types[known], weights[known]
        rejected = np.zeros(len(known), np.bool_)

        opinions = np.flatnonzero(rated[known] | (types == DISLIKE))[::-1]
        last = opinions[np.unique(pairs[opinions], return_index=True)[1]]
        settled[np.setdiff1d(opinions, last, assume_unique=True)] = 0
        is_bad = (types[last] == DISLIKE) | (self.scale.liking(self.ratings[known[last]]) < 0)
        rejected[pairs[last[is_bad]]] = True

        returns = types == RETURN
        signs = (types == PURCHASE).astype(np.float32) - returns
        kept_some = np.bincount(pairs, signs * self.quantities[known])[pairs] > 0
        settled[returns & kept_some] = 0
        rejected[pairs[returns & ~kept_some]] = True

        settled[rejected[pairs] & (settled > 0)] = 0
        weights[known] = settled
        return weights
