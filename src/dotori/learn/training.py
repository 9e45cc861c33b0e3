"""From a log and a catalogue to the funnel that will serve."""

import time

import numpy as np

from dotori.learn.report import TrainingReport
from dotori.learn.splits import Subset, time_splits, user_split
from dotori.learn.validation import Validator
from dotori.model.protocols import Progress, silent
from dotori.recommenders.evidence import Catalogue, Evidence
from dotori.recommenders.funnel import Funnel
from dotori.recommenders.interactions import NONE, Interactions, Labels
from dotori.recommenders.models import MODELS
from dotori.recommenders.panel import Panel


def train(
    events: Interactions,
    catalogue: Catalogue,
    *,
    subset: Subset | None = None,
    groups: Labels | None = None,
    k: int = 10,
    progress: Progress = silent,
) -> tuple[Funnel, TrainingReport]:
    """Every event must be on a live item. The same input always gives the same models."""
    started = time.perf_counter()
    validator = Validator(subset or events.take, catalogue, groups, k, progress)
    verdict = validator.verdict(time_splits(events) or [user_split(events)])
    panel = Panel.fit(Evidence(events, catalogue), progress, "Fitting to all events")
    leader = verdict.winner if verdict.winner in panel.models else None
    report = TrainingReport(
        events=len(events.items),
        users=len(np.unique(events.users[events.users != NONE])),
        items=int(catalogue.live.sum()),
        default=verdict.winner,
        version=None,
        validation=verdict.validation,
        untrained={name: kind.needs for name, kind in MODELS.items() if name not in panel.models},
        notes=verdict.notes,
        seconds=time.perf_counter() - started,
    )
    return Funnel(panel, verdict.ranker, leader), report
