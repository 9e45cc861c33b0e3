"""The versions that are kept, with the reports of their training."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import TypeAdapter

from dotori.index.segments.file import DamagedIndex
from dotori.learn.kinds import RANKER, RECOMMENDER, Kind, ModelName
from dotori.learn.report import RankerReport, TrainingReport
from dotori.learn.versions import Versions

Report = TypeVar("Report", TrainingReport, RankerReport)


@dataclass(frozen=True)
class KeptVersion(Generic[Report]):
    version: int
    live: bool
    promoted_at: datetime
    report: Report


@dataclass(frozen=True)
class ModelList:
    """With the newest first. A version whose file is unusable is left out."""

    latest: ModelName | None
    """Which of the two was promoted last, and so is what a plain rollback undoes."""
    recommender: list[KeptVersion[TrainingReport]]
    ranker: list[KeptVersion[RankerReport]]
    rolled_back: list[ModelName]
    """Those that a server's retraining leaves as they are, until the owner trains."""


def model_list(collection: Path) -> ModelList:
    recommender = _kept(collection, RECOMMENDER, TrainingReport)
    ranker = _kept(collection, RANKER, RankerReport)
    latest: ModelName | None = "recommender" if recommender else None
    if ranker and not (recommender and recommender[0].promoted_at > ranker[0].promoted_at):
        latest = "ranker"
    kinds: tuple[Kind[Any], ...] = RECOMMENDER, RANKER
    rolled_back = [kind.name for kind in kinds if Versions(collection, kind).manifest().rolled_back]
    return ModelList(latest, recommender, ranker, rolled_back)


def _kept(collection: Path, kind: Kind[Any], shape: type[Report]) -> list[KeptVersion[Report]]:
    versions, kept = Versions(collection, kind), []
    for age, version in enumerate(reversed(versions.manifest().versions)):
        with suppress(DamagedIndex):
            promoted, report = versions.record(version)
            report = TypeAdapter(shape).validate_python(report | {"version": version.number})
            when = datetime.fromtimestamp(promoted, UTC)
            kept.append(KeptVersion(version.number, not age, when, report))
    return kept
