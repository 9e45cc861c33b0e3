"""The report of a collection's own experiment, from its request log and its events."""

import time
from collections.abc import Iterable
from datetime import UTC, datetime
from math import floor

from dotori.experiments.analysis import analyse, analyse_preferences
from dotori.experiments.metrics import METRICS, Tally, click_shares, measure, tallies_of
from dotori.experiments.report import Report
from dotori.experiments.verdicts import Design
from dotori.model.event_settings import EventSettings
from dotori.model.experiments import Experiment
from dotori.store.events import EventStore
from dotori.store.events.exposures import Deed, Exposure, deeds, exposures


def report_of(experiment: Experiment, events: EventStore) -> Report:
    return report_from(experiment, tallies_of(*log_of(experiment, events)))


def log_of(experiment: Experiment, events: EventStore) -> tuple[Iterable[Exposure], Iterable[Deed]]:
    run = run_of(experiment)
    return exposures(events, *run), () if experiment.plan.interleave else deeds(events, *run)


def run_of(experiment: Experiment) -> tuple[str, float, float]:
    """The name, start and end by which the log knows it."""
    return experiment.plan.name, floor(experiment.started_at), experiment.end


def report_from(experiment: Experiment, tallies: list[Tally]) -> Report:
    plan, design = experiment.plan, _design(experiment)
    if plan.interleave:
        return analyse_preferences(design, len(tallies), click_shares(tallies))
    arms = {arm: [tally for tally in tallies if tally.arm == arm] for arm in plan.arms}
    return analyse(
        design,
        {arm: len(users) for arm, users in arms.items()},
        measure(plan.metric, arms),
        [measure(name, arms, tolerance) for name, tolerance in plan.guardrails.items()],
        [measure(name, arms) for name in METRICS if name not in (plan.metric, *plan.guardrails)],
    )


def days_kept(settings: EventSettings) -> float:
    """For how long both the requests and the events of a run stay."""
    return min(settings.keep_requests_days, settings.keep_days or settings.keep_requests_days)


def _design(experiment: Experiment) -> Design:
    plan, end = experiment.plan, experiment.end
    is_running = experiment.stopped_at is None and time.time() < end
    return Design(
        {name: arm.weight for name, arm in plan.arms.items()},
        plan.alpha,
        plan.min_effect,
        plan.sequential,
        due=f"{datetime.fromtimestamp(end, UTC):%Y-%m-%d %H:%M} UTC" if is_running else None,
        was_cut_short=end < experiment.planned_end,
    )
