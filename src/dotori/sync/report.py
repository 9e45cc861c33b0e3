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

    def note(self, remark: str) -> None:
        if remark not in self.notes:
            self.notes.append(remark)

    def reject(self, problem: Problem) -> None:
        if len(self.problems) < PROBLEMS_KEPT and problem not in self.problems:
            self.problems.append(problem)

    def include(self, later: "SyncReport") -> list[str]:
        """Add a later pass, and return those of its notes and problems that are new."""
        self.added += later.added
        self.changed += later.changed
        self.unchanged += later.unchanged
        self.removed += later.removed
        notes, problems = len(self.notes), len(self.problems)
        for remark in later.notes:
            self.note(remark)
        for problem in later.problems:
            self.reject(problem)
        return [*self.notes[notes:], *map(str, self.problems[problems:])]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"problems": [problem._asdict() for problem in self.problems]}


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
