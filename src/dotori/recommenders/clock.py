"""Time as the models see it: as a share of the log's own span, so that no unit needs setting."""

from typing import NamedTuple, Self

import numpy as np

from dotori.recommenders.arrays import Scores, Times
from dotori.recommenders.interactions import NONE, Interactions


class Clock(NamedTuple):
    end: float
    span: float
    """It is 0 when the log's times give each user's order at most."""

    @classmethod
    def of(cls, events: Interactions) -> Self:
        dated = ~np.isnan(events.times)
        times, users = events.times[dated], events.users[dated]
        if 2 * len(times) <= len(dated):
            return cls(0.0, 0.0)
        # Positions in place of times show as most users starting at the same moment.
        starters = np.unique(users[(times == times.min()) & (users != NONE)])
        if len(starters) > max(10, len(np.unique(users)) / 2):
            return cls(0.0, 0.0)
        # A few stray dates, such as 1970 or 2099, must not stretch the span.
        start, end = np.quantile(times, [0.005, 0.999], method="nearest")
        end = times[times <= end + 0.05 * (end - start)].max()
        return cls(float(end), float(end - start))

    def ages(self, times: Times, now: float = 0.0) -> Scores:
        """0 for the latest events, and 1 for the earliest and the undated. With no span, all 0."""
        if not self.span:
            return np.zeros(len(times), np.float32)
        ages = (max(now, self.end) - times) / self.span
        return np.fmax(np.fmin(ages, 1), 0).astype(np.float32)
