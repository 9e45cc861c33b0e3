"""What every format of records offers, and the options that settle what a file leaves open."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from pathlib import PurePath
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from dotori.model.errors import Problem
from dotori.model.options import Options
from dotori.model.protocols import OnProblem, Progress, silent

Format = Literal["csv", "tsv", "json", "jsonl", "parquet", "xlsx"]
DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal[".", ","]

Record = tuple[int, dict[str, Any]]
"""The number of a row, which `Table.place` spells out, and its fields."""


class ReadOptions(Options):
    format: Format | None = None
    """Unset, the file's name tells."""
    sheet: str | None = None
    """Unset, the first visible sheet that holds a table."""
    records_at: str | None = None
    """The dotted name of a JSON file's array of records, or "." for the whole value."""
    delimiter: str | None = None
    header_row: Annotated[int, Field(ge=0)] | None = None
    """The row that names the columns, or 0 if none does."""
    date_order: DateOrder | None = None
    decimal: DecimalMark | None = None
    text_fields: tuple[str, ...] = ()
    """Columns to keep as they are written."""

    @field_validator("delimiter")
    @classmethod
    def _is_one_character(cls, delimiter: str | None) -> str | None:
        if delimiter in ("tab", r"\t"):
            return "\t"
        if delimiter is not None and (len(delimiter) != 1 or delimiter in '"\r\n'):
            raise ValueError('give one character other than a quote, or "tab"')
        return delimiter


class Table(ABC):
    """The records of one file. They are streamed, and can be read any number of times."""

    unit = "row"

    def __init__(self, name: str) -> None:
        self.name = name
        self.short_name = PurePath(name).name
        self.columns: list[str] = []
        self.notes: list[str] = []
        """What the reader decided or passed over, for the user to see. Reading may add more."""

    @abstractmethod
    def records(
        self, on_problem: OnProblem, progress: Progress = silent, verbatim: Collection[str] = ()
    ) -> Iterator[Record]:
        """Each good record, in order. A bad one goes to `on_problem`.

        `verbatim` columns, such as ids, are not read as dates, amounts or booleans. If another
        column can be read in two ways, this call raises `UnreadableFile` before it returns.
        """

    def place(self, row: int) -> str:
        return f"{self.name}, {self.unit} {row}"

    def problem(self, row: int, reason: str) -> Problem:
        return Problem(self.place(row), reason)

    def note(self, remark: str) -> None:
        if remark not in self.notes:
            self.notes.append(remark)


def ignore(problem: Problem) -> None:
    """The `OnProblem` of a first look at a file, whose problems a later reading reports."""
