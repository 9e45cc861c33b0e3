"""An experiment's evidence as it grew."""

from collections.abc import Iterator
from math import ceil, inf

from pydantic import BaseModel

from dotori.experiments.live import log_of, report_from
from dotori.experiments.metrics import Tally
from dotori.experiments.report import MetricResult
from dotori.model.experiments import Experiment
from dotori.store.events import EventStore
from dotori.store.events.exposures import Deed, Exposure

MOMENTS = 24


class Moment(BaseModel):
    timestamp: float
    users: dict[str, int]
    metrics: dict[str, MetricResult]
    """The primary metric and the guardrails. What the report withholds is withheld here too."""


def history_of(experiment: Experiment, events: EventStore) -> list[Moment]:
    """The last moment takes in all that came later, so it agrees with the report."""
    exposures, deeds = log_of(experiment, events)
    moments = []
    for timestamp, tallies in _replayed(list(exposures), list(deeds)):
        report = report_from(experiment, tallies)
        metrics = {name: report.metrics[name] for name in (report.metric, *report.guardrails)}
        moments.append(Moment(timestamp=timestamp, users=report.users, metrics=metrics))
    return moments


def _replayed(exposures: list[Exposure], deeds: list[Deed]) -> Iterator[tuple[float, list[Tally]]]:
    """One pass over the log, which pauses after each equal share of the requests."""
    pauses = {ceil(len(exposures) * step / MOMENTS) for step in range(1, MOMENTS + 1)}
    tallies: dict[str, Tally] = {}
    for count, exposure in enumerate(exposures, start=1):
        now = exposure.timestamp
        if exposure.user not in tallies:
            tallies[exposure.user] = Tally(exposure.arm, now, now)
        tallies[exposure.user].saw(exposure)
        if count in pauses:
            until, waiting = now if count < len(exposures) else inf, []
            for deed in deeds:
                if deed.timestamp <= until and deed.user in tallies:
                    tallies[deed.user].did(deed)
                else:
                    waiting.append(deed)
            deeds = waiting
            yield now, list(tallies.values())
