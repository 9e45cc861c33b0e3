"""What loading a folder did."""

from dataclasses import dataclass, field

from dotori.model.errors import Problem


@dataclass
class FolderReport:
    """The counts are of documents, of which a log has one for each entry."""

    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    problems: list[Problem] = field(default_factory=list)

    def note(self, place: str, reason: str) -> None:
        self.problems.append(Problem(place, reason))
