"""What trends in the request's region, on its device, or at its hour."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from dotori.recommenders.arrays import Codes, Keys, Scores, frozen
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.interactions import NONE, Interactions, Labels
from dotori.recommenders.models.charts import trend
from dotori.recommenders.recommender import Opinion, Recommender, Tally, Taste
from dotori.recommenders.sparse import Matrix, Rows, Totals

HOUR = "hour"
HOURS_IN_A_PART = 4
LEAST_EVENTS = 10
"""Of a value, such as one region, before anything is learnt of it."""
MOST_CELLS = 5_000_000
"""Values times items, for one field. Past it, only the commonest values and items count."""
LEAST_VARIANCE = 0.05
"""Of the lifts of a field. Below it, the field is taken to make no difference."""


def part_of_day(time: float) -> str:
    return str(int(time // 3_600 % 24 // HOURS_IN_A_PART))


def contexts_of(events: Interactions) -> Mapping[str, Labels]:
    """The events' own contexts, and the part of the day unless they name an hour themselves."""
    parts = np.nan_to_num(events.times // 3_600 % 24 // HOURS_IN_A_PART, nan=NONE)
    names = [str(part) for part in range(24 // HOURS_IN_A_PART)]
    return {HOUR: Labels(parts.astype(np.int32), names), **events.contexts}


@dataclass(frozen=True)
class Context(Recommender):
    """Trending, times how much more than usual each item is taken in each part of the context."""

    name = "context"
    needs = "events whose region, device or hour makes a difference"

    trend: Scores
    log_lifts: Rows
    rows: dict[str, dict[str, int]]
    """The row of `log_lifts` for each field and value."""

    @classmethod
    def fit(cls, evidence: Evidence) -> Self | None:
        from scipy.sparse import vstack

        events = evidence.events
        rows: dict[str, dict[str, int]] = {}
        blocks: list[Matrix] = []
        for field, (codes, values) in contexts_of(events).items():
            known = (codes != NONE) & (events.weights > 0)
            if (evidence.clock.span or field in events.contexts) and known.any():
                kept, lifts = _log_lifts(codes[known], events.items[known], evidence.size)
                if lifts is not None:
                    first = sum(block.shape[0] for block in blocks)
                    rows[field] = {values[code]: row for row, code in enumerate(kept, first)}
                    blocks.append(lifts)
        return cls(frozen(trend(evidence)), Rows.of(vstack(blocks)), rows) if blocks else None

    def consult(self, taste: Taste) -> Opinion:
        """It has no opinion in a context of which nothing is known."""
        found = (self.rows.get(field, {}).get(value) for field, value in taste.context.items())
        rows = np.array([row for row in found if row is not None], np.int64)
        if not len(rows):
            return Tally(Totals(np.zeros(len(self.trend), np.float32)))
        lifts = self.log_lifts.total(rows, np.ones(len(rows), np.float32))
        return Tally(Totals(self.trend * np.exp(lifts)))


def _log_lifts(codes: Codes, items: Keys, size: int) -> tuple[Keys, Matrix | None]:
    """Observed over expected counts, shrunk by as much as chance explains (empirical Bayes)."""
    from scipy.sparse import csr_array

    by_value, by_item = np.bincount(codes), np.bincount(items, minlength=size)
    values = np.argsort(-by_value)[: min(np.count_nonzero(by_value >= LEAST_EVENTS), 500)]
    if not len(values):
        return values, None
    keys = np.argsort(-by_item)[: min(np.count_nonzero(by_item), MOST_CELLS // len(values))]
    counts = csr_array((np.ones(len(items)), (codes, items)), shape=(len(by_value), size))
    observed = counts[values][:, keys].toarray()
    expected = np.outer(by_value[values], by_item[keys]) / len(items)
    variance = ((observed - expected) ** 2 - expected).sum() / (expected**2).sum()
    if variance < LEAST_VARIANCE:
        return values, None
    lifts = np.log((observed + 1 / variance) / (expected + 1 / variance))
    row, column = np.nonzero(np.abs(lifts) > 0.05)
    return values, csr_array((lifts[row, column], (row, keys[column])), shape=(len(values), size))
