"""Boosts that do not depend on the query.

    score = text score * (1 + sum over signals of  lift * strength),  with 0 <= strength <= 1

So a signal reorders documents that are about as relevant, and cannot make up for irrelevance.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from dotori.model.explanation import Explanation
from dotori.model.retrieval import Rows, Snapshot
from dotori.model.scope import Visible
from dotori.model.signals import LinkRanks, Signal, Signals
from dotori.model.values import SECONDS_PER_DAY

Numbers = NDArray[np.float64]


def saturated(values: Numbers, midpoint: float) -> Numbers:
    """0 at 0, a half at the midpoint, and never quite 1."""
    positive: Numbers = values.clip(min=0)
    return positive / (positive + midpoint)


def link_strength(ranks: LinkRanks, keys: NDArray[np.int64]) -> Numbers:
    return saturated(ranks.of(keys), 1.0)


def freshness(rows: Rows, settings: Signals, today: int) -> Numbers:
    days = (today + 1 - rows.times(settings.date_field) / SECONDS_PER_DAY).clip(min=0)
    return np.nan_to_num(1 - saturated(days, settings.half_life_days))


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
        medians = {field: snapshot.median(field) or 1.0 for field in fields}
        if not (dated or medians or (settings.pagerank and len(ranks.keys))):
            return None
        inputs = settings, today if dated else None, medians
        if last and last.ranks is ranks and (last.settings, last.today, last.medians) == inputs:
            return last
        return cls(settings, ranks, *inputs[1:])

    @cached_property
    def signals(self) -> list[Signal]:
        settings, found = self.settings, []
        if settings.pagerank and len(self.ranks.keys):
            found.append(Signal("pagerank", "id", "rank", settings.pagerank, 1.0))
        if self.today is not None:
            curve = settings.freshness, settings.half_life_days, True, self.today + 1
            found.append(Signal("freshness", settings.date_field, "age", *curve))
        for field, median in self.medians.items():
            lift = settings.fields[field]
            found.append(Signal(field, field, "number", abs(lift), median, falls=lift < 0))
        return found

    def __call__(self, rows: Rows) -> Numbers:
        lifts = (signal.lift * self._strengths(signal, rows) for signal in self.signals)
        return sum(lifts, np.ones(len(rows.keys)))

    def explain(self, rows: Rows, visible: Visible) -> list[list[Explanation]]:
        """For each row, what each signal adds to a text score of 1."""
        parts: list[list[Explanation]] = [[] for _ in rows.keys]
        for signal in self.signals:
            for found, strength in zip(parts, self._strengths(signal, rows).tolist(), strict=True):
                if strength and signal.field in visible:
                    details = {"lift": signal.lift, "strength": strength}
                    found.append(Explanation(signal.name, signal.lift * strength, (), details))
                elif strength:
                    found.append(Explanation("another signal", signal.lift * strength))
        return parts

    def _strengths(self, signal: Signal, rows: Rows) -> Numbers:
        if signal.reads == "rank":
            return link_strength(self.ranks, rows.keys)
        if signal.reads == "age":
            return freshness(rows, self.settings, signal.day - 1)
        rising = saturated(rows.numbers(signal.field), signal.midpoint)
        return np.nan_to_num(1 - rising if signal.falls else rising)
