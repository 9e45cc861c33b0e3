"""What a sync did, and how far behind it is."""

from dataclasses import asdict, dataclass, field
from typing import Any

from dotori.model.errors import Problem

PROBLEMS_KEPT = 1_000


@dataclass
class SyncReport:
    """`unchanged` counts the rows that were read, and found as they are stored."""

    name: str
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"problems": [problem._asdict() for problem in self.problems]}


def note(report: SyncReport, remark: str) -> None:
    if remark not in report.notes:
        report.notes.append(remark)


def reject(report: SyncReport, problem: Problem) -> None:
    if len(report.problems) < PROBLEMS_KEPT and problem not in report.problems:
        report.problems.append(problem)


def include(report: SyncReport, later: SyncReport) -> list[str]:
    """Add a later pass, and return those of its notes and problems that are new."""
    report.added += later.added
    report.changed += later.changed
    report.unchanged += later.unchanged
    report.removed += later.removed
    notes, problems = len(report.notes), len(report.problems)
    for remark in later.notes:
        note(report, remark)
    for problem in later.problems:
        reject(report, problem)
    return [*report.notes[notes:], *map(str, report.problems[problems:])]


@dataclass(frozen=True)
class SyncStatus:
    name: str
    source: str
    way: str
    documents: int
    synced_at: float | None
    """When the last complete pass began, in Unix seconds."""
    lag_seconds: float | None
    """The time since then. A change that is still to be read is no older than this."""
    slot: str | None
    lag_bytes: int | None
    """How much of PostgreSQL's log is still to be read. Known only with the URL, and a slot."""
