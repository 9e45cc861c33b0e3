"""Choose a table's id, title, URL and image: by option, else by setting, else by inference."""

from dataclasses import dataclass, field
from typing import Any

from dotori.ingest.headers import Role, likely_named, surely_named
from dotori.ingest.ids import value_at
from dotori.model.errors import InvalidRequest
from dotori.model.options import Options
from dotori.model.protocols import Progress
from dotori.model.settings import Settings
from dotori.tables import Table, ignore
from dotori.tables.names import find_column, hint, is_named

ROLES: tuple[Role, ...] = ("id", "title", "url", "image")

REPEATS_ALLOWED = 0.01
"""Up to this share, the repeats in a column such as "sku" are slips to report."""


@dataclass
class Roles:
    columns: dict[str, str | None] = field(default_factory=dict)
    """The column of each role, as the file spells it."""
    renames: dict[str, str] = field(default_factory=dict)
    """Columns that differ from the collection's field only by case, such as `ID` and `Title`."""
    settings: dict[str, str] = field(default_factory=dict)
    """What the collection has to store, to know these roles."""


def choose_roles(
    table: Table,
    request: Options,
    settings: Settings,
    in_use: set[str],
    progress: Progress,
    wanted: tuple[Role, ...] = ROLES,
) -> Roles:
    """`in_use` names the fields of the documents that the table will join."""
    roles = Roles()
    for role in wanted:
        setting = f"{role}_field"
        given, stored = getattr(request, setting), getattr(settings, setting)
        if given:
            column: str | None = _require(table, given, role)
        else:
            column = find_column(stored, table.columns) or _infer(table, role, progress)
        roles.columns[role] = column
        if column is None:
            continue
        name = next((name for name in (role, stored) if is_named(column, name)), column)
        roles.renames |= {
            other: name for other in table.columns if other != name and is_named(other, name)
        }
        if name == (stored or role) or (role == "id" and name in ("id", "_id") and not given):
            continue
        # The documents that are there already may rely on `title`, `url` and `image`.
        if given or not (stored or (role != "id" and role in in_use)):
            roles.settings[setting] = name
        elif role != "id":
            roles.columns[role] = None
            table.note(
                f'"{column}" looks like the {role}, but this collection has its {role}s in '
                f'"{stored or role}". Rename the column, or switch with --{role}-field.'
            )
    return roles


def _require(table: Table, name: str, role: Role) -> str:
    if column := find_column(name, table.columns):
        return column
    raise InvalidRequest(
        f'{table.name} has no values in a column "{name}" (--{role}-field).'
        f"{hint(name, table.columns)}"
    )


def _infer(table: Table, role: Role, progress: Progress) -> str | None:
    if column := find_column(role, table.columns):
        return column
    if not table.columns:
        return None
    sure, likely = surely_named(role, table.columns), likely_named(role, table.columns)
    if role != "id":
        return next(iter(sure + likely), None)
    if "_id" in table.columns and "_id.$oid" not in table.columns:
        return "_id"
    tallies = {column: _Tally(column in sure) for column in sure + likely}
    if tallies:
        _count_values(table, tallies, progress)
    for column, tally in tallies.items():
        if not (fault := tally.fault(table.unit)):
            return column
        table.note(f'"{column}" is not the id, as {fault}.')
    return None


@dataclass
class _Tally:
    """How well a column's values tell the rows apart."""

    is_sure: bool
    seen: set[int] = field(default_factory=set)
    rows: int = 0
    empty: int = 0
    repeats: int = 0
    first_repeat: tuple[int, Any] | None = None

    def add(self, row: int, value: Any) -> None:
        self.rows += 1
        if isinstance(value, bool) or not isinstance(value, str | int) or value == "":
            self.empty += 1
        elif (digest := hash(str(value))) in self.seen:
            self.repeats += 1
            self.first_repeat = self.first_repeat or (row, value)
        else:
            self.seen.add(digest)

    @property
    def is_hopeless(self) -> bool:
        return self.repeats > 0 and not self.is_sure

    def fault(self, unit: str) -> str | None:
        if self.first_repeat and (self.is_hopeless or self.repeats > REPEATS_ALLOWED * self.rows):
            row, value = self.first_repeat
            return f'{unit} {row} repeats "{value}"'
        if self.empty > (0.5 if self.is_sure else 0.1) * self.rows:
            return f"{self.empty:,} of {self.rows:,} {unit}s have no usable value in it"
        return None


def _count_values(table: Table, tallies: dict[str, _Tally], progress: Progress) -> None:
    def comparing(stage: str, done: int, total: int | None) -> None:
        progress(f"Looking for ids in {table.short_name}", done, total)

    for row, fields in table.records(ignore, comparing, verbatim=table.columns):
        for column, tally in tallies.items():
            tally.add(row, value_at(fields, column))
        if all(tally.is_hopeless for tally in tallies.values()):
            return
