"""Rows of cells, before their columns have types: what CSV, spreadsheets and Parquet share."""

from collections.abc import Callable, Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from math import isfinite
from typing import Any, Protocol
from uuid import UUID

from dotori.model.values import LARGEST_EXACT
from dotori.tables.dates import iso

Cell = Any
"""Text, which is empty for no value; or a fraction, list or object from a file that has types."""

Row = tuple[int, list[Cell]]
Reject = Callable[[int, str], None]
"""Told the number of a bad row, and what is wrong with it."""


class Grid(Protocol):
    name: str
    columns: list[str]
    notes: list[str]
    """Complete once the rows have been read."""
    delimiter: str | None

    def rows(self, reject: Reject) -> Iterator[Row]:
        """The rows below the header, each with a cell for every column."""


def as_cell(value: object) -> Cell:
    """A typed value as a CSV file would hold it, so that every format gives the same records."""
    match value:
        case str():
            return value.strip()
        case None:
            return ""
        case bool():
            return str(value).lower()
        case int():
            return str(value)
        case float() | Decimal():
            if not isfinite(value):
                return ""
            whole = int(value)
            return str(whole) if whole == value and abs(whole) < 1e20 else float(value)
        case date() | time():
            return iso(value)
        case timedelta():
            return as_cell(value.total_seconds())
        case list() | dict():
            return plain(value)
    return str(value)


def plain(value: Any) -> Any:
    """A typed value as a document holds it. None stands for what JSON cannot hold."""
    match value:
        case str() | int() | None:
            return value
        case float() if value.is_integer() and abs(value) < LARGEST_EXACT:
            # One gap turns a column of whole numbers into floats.
            return int(value)
        case float():
            return value if value == value else None
        case date():
            return iso(value)
        case timedelta():
            return plain(value.total_seconds())
        case UUID():
            return str(value)
        case bytes():
            return None
        case dict():
            members = ((str(name), plain(inner)) for name, inner in value.items())
            return {name: inner for name, inner in members if inner is not None}
        case list() if value and not isinstance(value[0], float):
            return list(map(plain, value))
    return plain(value.tolist()) if hasattr(value, "tolist") else value
