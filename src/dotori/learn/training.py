"""From a log and a catalogue to the funnel that will serve."""

import time

import numpy as np

from dotori.learn.challenge import Incumbent, challenge
from dotori.learn.log import Log
from dotori.learn.report import TrainingReport
from dotori.learn.splits import Split, time_splits, user_split
from dotori.learn.validation import Validator, Verdict
from dotori.model.event_arrays import EventArrays
from dotori.model.protocols import Progress
from dotori.recommenders.arrays import Mask
from dotori.recommenders.evidence import Catalogue, Evidence
from dotori.recommenders.funnel import Funnel
from dotori.recommenders.interactions import NONE, Interactions, Labels
from dotori.recommenders.models import MODELS
from dotori.recommenders.panel import Panel

MOST_VALIDATED_EVENTS = 3_000_000
"""Validation fits every model several times, so of a longer log it takes a share of the users."""


def train(
    log: Log,
    catalogue: Catalogue,
    live: Incumbent | None,
    groups: Labels | None,
    k: int,
    progress: Progress,
) -> tuple[Funnel, TrainingReport]:
    """The same input always gives the same models."""
    started = time.perf_counter()
    verdict = _validated(log.sample(MOST_VALIDATED_EVENTS), catalogue, groups, k, progress)
    comparison = challenge(live, verdict, log, catalogue, k, progress) if live else None
    events = Interactions.from_log(log.read())
    panel = Panel.fit(Evidence(events, catalogue), progress, "Fitting to all events")
    report = TrainingReport(
        events=len(events.items),
        last_event=log.last,
        users=len(np.unique(events.users[events.users != NONE])),
        items=int(catalogue.live.sum()),
        default=verdict.winner,
        version=None,
        validation=verdict.validation,
        comparison=comparison,
        untrained={name: kind.needs for name, kind in MODELS.items() if name not in panel.models},
        notes=verdict.notes,
        seconds=time.perf_counter() - started,
    )
    return verdict.funnel(panel), report


def _validated(
    events: EventArrays, catalogue: Catalogue, groups: Labels | None, k: int, progress: Progress
) -> Verdict:
    def subset(rows: Mask) -> Interactions:
        return Interactions.from_log(events.take(rows))

    splits = _splits(Interactions.from_log(events))
    return Validator(subset, catalogue, groups, k, progress).verdict(splits)


def _splits(events: Interactions) -> list[Split]:
    return time_splits(events) or [user_split(events)]
