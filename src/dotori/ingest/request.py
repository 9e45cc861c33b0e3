"""What to load, and what came of it."""

from dataclasses import asdict, dataclass, field
from os import PathLike
from typing import Annotated, Any

from pydantic import Field, field_validator

from dotori.model.errors import Problem
from dotori.model.options import UserPath
from dotori.model.settings import FieldName
from dotori.tables import ReadOptions


class LoadRequest(ReadOptions):
    source: Annotated[tuple[UserPath, ...], Field(min_length=1)]
    """A file or folder, or several."""
    id_field: FieldName | None = None
    title_field: FieldName | None = None
    url_field: FieldName | None = None
    image_field: FieldName | None = None
    base_url: str | None = None
    """Where the files of a folder are published."""

    @field_validator("source", mode="before")
    @classmethod
    def _one_or_several(cls, source: Any) -> Any:
        return [source] if isinstance(source, str | PathLike) else source


@dataclass
class SourceReport:
    """The documents of one file or folder. `fields` has the column that took each role."""

    source: str
    added: int = 0
    changed: int = 0
    unchanged: int = 0
    removed: int = 0
    fields: dict[str, str | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


@dataclass
class LoadReport:
    """The sums over `sources`. `problems` has all that was left out."""

    added: int
    changed: int
    unchanged: int
    removed: int
    problems: list[Problem]
    sources: list[SourceReport]

    def to_dict(self) -> dict[str, Any]:
        reply = asdict(self)
        for part in (reply, *reply["sources"]):
            part["problems"] = [problem._asdict() for problem in part["problems"]]
        return reply


def report_on(sources: list[SourceReport]) -> LoadReport:
    return LoadReport(
        added=sum(source.added for source in sources),
        changed=sum(source.changed for source in sources),
        unchanged=sum(source.unchanged for source in sources),
        removed=sum(source.removed for source in sources),
        problems=[problem for source in sources for problem in source.problems],
        sources=sources,
    )
