"""The events that one training learns from."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dotori.model.event_arrays import GUEST, EventArrays
from dotori.recommenders.arrays import Mask


class Log(NamedTuple):
    """Each stage reads what it needs anew, since a long log is too large to hold throughout."""

    between: Callable[[int, int], EventArrays]
    last: int
    """The sequence number of the last event that counts."""
    live: Mask

    def read(self, after: int = 0, through: int | None = None) -> EventArrays:
        """The events on live items between two sequence numbers."""
        events = self.between(after, self.last if through is None else through)
        known = np.isin(events.items, np.flatnonzero(self.live), kind="table")
        return events if known.all() else events.take(known)

    def sample(self, most: int) -> EventArrays:
        """About `most` events. A user's are taken all or none, and a guest's one by one."""
        if len(events := self.read()) <= most:
            return events
        random = np.random.default_rng(0)
        lots = random.random(events.users.max() + 1, np.float32)[events.users]
        guests = events.users == GUEST
        lots[guests] = random.random(np.count_nonzero(guests))
        return events.take(lots < most / len(events))
