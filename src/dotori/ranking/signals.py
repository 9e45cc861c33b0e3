"""Boosts that do not depend on the query.

    score = text score * (1 + sum over signals of  lift * strength),  with 0 <= strength <= 1

So a signal reorders documents that are about as relevant, and cannot make up for irrelevance.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dotori.model.explanation import Explanation
from dotori.model.retrieval import Rows, Snapshot
from dotori.model.scope import Visible
from dotori.model.signals import LinkRanks, Signals
from dotori.model.values import SECONDS_PER_DAY

Numbers = NDArray[np.float64]


def saturated(values: Numbers, midpoint: float) -> Numbers:
    """0 at 0, a half at the midpoint, and never quite 1."""
    positive: Numbers = values.clip(min=0)
    return positive / (positive + midpoint)


def link_strength(ranks: LinkRanks, keys: NDArray[np.int64]) -> Numbers:
    places = np.searchsorted(ranks.keys, keys).clip(max=len(ranks.keys) - 1)
    return saturated(ranks.excess[places] * (ranks.keys[places] == keys), 1.0)


def freshness(rows: Rows, settings: Signals, today: int) -> Numbers:
    days = (today + 1 - rows.times(settings.date_field) / SECONDS_PER_DAY).clip(min=0)
    return np.nan_to_num(1 - saturated(days, settings.half_life_days))


class _Signal(NamedTuple):
    name: str
    field: str
    lift: float
    strengths: Numbers


@dataclass(frozen=True, eq=False)
class SignalBoosts:
    """Implements `Boosts`."""

    settings: Signals
    ranks: LinkRanks
    today: int | None
    """Ages change once a day, so that the pages of one search agree. None if nothing has a date."""
    medians: dict[str, float]

    @classmethod
    def of(
        cls, settings: Signals, ranks: LinkRanks, snapshot: Snapshot, today: int, last: Self | None
    ) -> Self | None:
        """None if no signal applies, and `last` if it still holds, so that caches stay warm."""
        dated = settings.freshness and settings.date_field in snapshot.fields
        fields = (f for f, lift in settings.fields.items() if lift and f in snapshot.fields)
        medians = {field: _median(snapshot.rows().numbers(field)) for field in fields}
        if not (dated or medians or (settings.pagerank and len(ranks.keys))):
            return None
        inputs = settings, today if dated else None, medians
        if last and last.ranks is ranks and (last.settings, last.today, last.medians) == inputs:
            return last
        return cls(settings, ranks, *inputs[1:])

    def __call__(self, rows: Rows) -> Numbers:
        return sum((s.lift * s.strengths for s in self._signals(rows)), np.ones(len(rows.keys)))

    def explain(
        self, rows: Rows, keys: NDArray[np.int64], visible: Visible
    ) -> list[list[Explanation]]:
        """For each key, what each signal adds to a text score of 1."""
        places = np.searchsorted(rows.keys, keys)
        parts: list[list[Explanation]] = [[] for _ in keys]
        for name, field, lift, strengths in self._signals(rows):
            for found, strength in zip(parts, strengths[places].tolist(), strict=True):
                if strength and field in visible:
                    details = {"lift": lift, "strength": strength}
                    found.append(Explanation(name, lift * strength, (), details))
                elif strength:
                    found.append(Explanation("another signal", lift * strength))
        return parts

    def _signals(self, rows: Rows) -> Iterator[_Signal]:
        settings = self.settings
        if settings.pagerank and len(self.ranks.keys):
            yield _Signal("pagerank", "id", settings.pagerank, link_strength(self.ranks, rows.keys))
        if self.today is not None:
            strengths = freshness(rows, settings, self.today)
            yield _Signal("freshness", settings.date_field, settings.freshness, strengths)
        for field, median in self.medians.items():
            lift, strengths = settings.fields[field], saturated(rows.numbers(field), median)
            strengths = np.nan_to_num(strengths if lift > 0 else 1 - strengths)
            yield _Signal(field, field, abs(lift), strengths)


def _median(values: Numbers) -> float:
    positive = values[values > 0]
    return float(np.median(positive)) if len(positive) else 1.0
