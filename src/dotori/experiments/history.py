"""An experiment's evidence as it grew."""

from collections.abc import Iterable, Iterator
from itertools import chain
from math import ceil, inf

from pydantic import BaseModel

from dotori.experiments.live import log_of, report_from, run_of
from dotori.experiments.metrics import Tally
from dotori.experiments.report import MetricResult
from dotori.model.experiments import Experiment
from dotori.store.events import EventStore
from dotori.store.events.exposures import Deed, Exposure, count_exposures

MOMENTS = 24


class Moment(BaseModel):
    timestamp: float
    users: dict[str, int]
    metrics: dict[str, MetricResult]
    """The primary metric and the guardrails. What the report withholds is withheld here too."""


def history_of(experiment: Experiment, events: EventStore) -> list[Moment]:
    """The last moment takes in all that came later, so it agrees with the report."""
    count = count_exposures(events, *run_of(experiment))
    pauses = {ceil(count * step / MOMENTS) for step in range(1, MOMENTS)} - {count}
    moments = []
    for timestamp, tallies in _replayed(*log_of(experiment, events), pauses):
        report = report_from(experiment, tallies)
        metrics = {name: report.metrics[name] for name in (report.metric, *report.guardrails)}
        moments.append(Moment(timestamp=timestamp, users=report.users, metrics=metrics))
    return moments


def _replayed(
    exposures: Iterable[Exposure], deeds: Iterable[Deed], pauses: set[int]
) -> Iterator[tuple[float, list[Tally]]]:
    """One pass over the log, which pauses after so many requests, and at its end."""
    tallies: dict[str, Tally] = {}
    later = iter(deeds)
    waiting: list[Deed] = []

    def until(moment: float) -> list[Tally]:
        nonlocal waiting
        earlier, waiting = waiting, []
        for deed in chain(earlier, later):
            if deed.timestamp > moment:
                waiting.append(deed)
                break
            if deed.user in tallies:
                tallies[deed.user].did(deed)
            elif deed.is_from_exposure or deed.timestamp + 1 > moment:
                waiting.append(deed)  # It may yet count, once its user is seen.
        return list(tallies.values())

    for count, exposure in enumerate(exposures, start=1):
        now = exposure.timestamp
        if exposure.user not in tallies:
            tallies[exposure.user] = Tally(exposure.arm, now, now)
        tallies[exposure.user].saw(exposure)
        if count in pauses:
            yield now, until(now)
    if tallies:
        yield now, until(inf)
