"""Read a file's records as events."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import chain
from typing import Annotated, Any

from pydantic import Field

from dotori.ingest.events.headers import ROLES, column_for, is_context, type_named
from dotori.ingest.ids import value_at
from dotori.model.errors import InvalidRequest, Problem
from dotori.model.events import EventType
from dotori.model.given import as_path, is_frame
from dotori.model.protocols import Progress
from dotori.model.settings import FieldName
from dotori.model.values import SECONDS_PER_DAY, is_whole_day
from dotori.tables import ReadOptions, ignore, open_table
from dotori.tables.frames import Frame
from dotori.tables.names import find_column, hint
from dotori.tables.typed import TypedTable

_TYPED_ROLES = ("timestamp", "rating", "quantity", "value", "price", "duration")
_ID_ROLES = ("item", "user", "basket")
# What databases and data frames write for a missing value. "Nan" and "na" may be people.
_NO_VALUE = frozenset(["NULL", "null", "NaN", "nan", "N/A", "#N/A", "NA", "None", "\\N", "-"])
_WHOLE_FLOAT = re.compile(r"(0|[1-9][0-9]*)\.0")
_PACKED_DATE = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)(\d{6})?")
_DATE_NAME = re.compile("date|날짜|일[시자]?$", re.IGNORECASE)
_SERIAL_EPOCH = 25_569
"""A spreadsheet's number for 1 January 1970. It saves dates so if their format is lost."""
_CLOCK = re.compile(r"\d\d?:\d\d(:\d\d)?")


class TrackRequest(ReadOptions):
    """A column that is not named here is found by its name. The name "" means that none is."""

    item_field: FieldName | None = None
    user_field: str | None = None
    type_field: str | None = None
    timestamp_field: str | None = None
    rating_field: str | None = None
    quantity_field: str | None = None
    value_field: str | None = None
    price_field: str | None = None
    duration_field: str | None = None
    basket_field: str | None = None
    request_id_field: str | None = None
    id_field: str | None = None
    context_fields: tuple[str, ...] | None = None
    type: EventType | None = None
    """Of the rows that have none."""
    types: Annotated[dict[str, EventType], Field(default_factory=dict)]
    """What the file's own names of types stand for."""


class EventFile:
    """The events of a file, or of a data frame."""

    def __init__(self, source: Any, request: TrackRequest, progress: Progress) -> None:
        self.table = (
            TypedTable(Frame(source), request, progress)
            if is_frame(source)
            else open_table(as_path(source), request, progress)
        )
        is_json = not isinstance(self.table, TypedTable)
        self._untidy_roles = () if is_json else _ID_ROLES
        if is_json:
            # JSON's names come from a sample, and the first rating may come long after it.
            names = (name for _, fields in self.table.records(ignore) for name in fields)
            self.table.columns = list(dict.fromkeys(chain(self.table.columns, names)))
        self._request = request
        self._progress = progress
        self.columns = self._choose_columns()
        """The column of each role."""
        others = [c for c in self.table.columns if c not in self.columns.values()]
        named = request.context_fields
        context = filter(is_context, others) if named is None else map(self._require, named)
        self._context = {_context_name(column): column for column in context}
        self._clock = next((c for c in others if c.lower() in ("time", "시간", "시각")), None)
        self._is_date_column = bool(_DATE_NAME.search(self.columns.get("timestamp", "")))
        self._type_named = lru_cache(lambda name: request.types.get(name) or type_named(name))
        if "user" not in self.columns:
            self.table.note("No column names the user, so all are guests. See --user-field.")
        if "timestamp" not in self.columns:
            self.table.note(
                "No column has the time, so the rows' order counts. See --timestamp-field."
            )

    @property
    def roles(self) -> dict[str, str]:
        return self.columns | {f"context.{name}": column for name, column in self._context.items()}

    def events(self, skip: Callable[[str, Problem], None]) -> Iterator[tuple[int, dict[str, Any]]]:
        typed = {self.columns.get(role) for role in _TYPED_ROLES}
        records = self.table.records(
            lambda problem: skip("the row cannot be read", problem),
            self._progress,
            verbatim=[column for column in self.table.columns if column not in typed],
        )
        return ((row, self._event(fields)) for row, fields in records)

    def _event(self, fields: dict[str, Any]) -> dict[str, Any]:
        event = {
            role: fields[column] if column in fields else value_at(fields, column)
            for role, column in self.columns.items()
        }
        for role in self._untidy_roles:
            if isinstance(id := event.get(role), str):
                event[role] = None if id in _NO_VALUE else id[:-2] if _is_whole_float(id) else id
        name = event.get("type")
        event["type"] = self._request.type if name is None else self._type_named(str(name))
        if (moment := event.get("timestamp")) is not None:
            if self._is_date_column and isinstance(moment, int | float) and 2e4 <= moment < 6e4:
                moment = round((moment - _SERIAL_EPOCH) * SECONDS_PER_DAY)
            event["timestamp"] = _whole_time(moment, self._clock and fields.get(self._clock))
        price, quantity = event.pop("price", None), event.get("quantity")
        if event.get("value") is None and isinstance(price, int | float):
            count = abs(quantity) if isinstance(quantity, int | float) else 1
            event["value"] = round(price * count, 6)
        context = fields.get("context") if self._request.context_fields is None else None
        if self._context or context:
            values = ((name, value_at(fields, column)) for name, column in self._context.items())
            flat = {name: value for name, value in values if value is not None}
            event["context"] = flat | context if isinstance(context, dict) else flat
        return event

    def _choose_columns(self) -> dict[str, str]:
        given = {role: getattr(self._request, f"{role}_field") for role in ROLES}
        columns = {role: self._require(name) for role, name in given.items() if name}
        for role in (role for role, name in given.items() if name is None):
            free = [column for column in self.table.columns if column not in columns.values()]
            if column := column_for(role, free):
                columns[role] = column
        if "item" not in columns and self.table.columns:
            raise InvalidRequest(
                f"{self.table.name} has no column that looks like the item. Name one with "
                f"--item-field. It has: {', '.join(self.table.columns[:30])}."
            )
        return {role: columns[role] for role in ROLES if role in columns}

    def _require(self, name: str) -> str:
        columns = self.table.columns
        if column := find_column(name, columns):
            return column
        raise InvalidRequest(
            f'{self.table.name} has no values in a column "{name}".{hint(name, columns)}'
        )


def _context_name(column: str) -> str:
    return column.removeprefix("context.") if column.startswith("context.") else column.lower()


def _is_whole_float(id: str) -> bool:
    """A data frame saves the id 7 as 7.0 once its column has a gap."""
    return id.endswith(".0") and _WHOLE_FLOAT.fullmatch(id) is not None


def _whole_time(moment: Any, clock: Any) -> Any:
    """Read 20240131 as a date, and add a time of day that has a column of its own."""
    if isinstance(moment, int) and (packed := _PACKED_DATE.fullmatch(str(moment))):
        moment = "-".join(packed.group(1, 2, 3)) + (f"T{packed[4]}" if packed[4] else "")
    if isinstance(clock, str) and _CLOCK.fullmatch(clock) and is_whole_day(moment):
        return f"{moment}T{'0' if clock[1] == ':' else ''}{clock}"
    return moment
