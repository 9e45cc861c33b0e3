"""Find out what a table or a query holds, and which column does what."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple
from warnings import catch_warnings

from sqlalchemy import (
    ColumnElement,
    Connection,
    FromClause,
    Select,
    TextClause,
    inspect,
    select,
    table,
    text,
    true,
)
from sqlalchemy.exc import SAWarning
from sqlalchemy.types import TypeEngine

from dotori.ingest.headers import surely_named
from dotori.model.errors import InvalidRequest
from dotori.model.protocols import OnProblem, Progress, silent
from dotori.sync.request import SyncRequest
from dotori.sync.source import Source, verbatim
from dotori.tables import Table
from dotori.tables.names import find_column, hint
from dotori.tables.table import Record


class Columns(NamedTuple):
    origin: FromClause
    condition: ColumnElement[bool] | TextClause
    kept: list[str]
    key: list[str]
    cursor: str | None
    types: dict[str, TypeEngine[Any]]
    """As a table declares them. A query has none."""


class Header(Table):
    """Names with no records, from which to choose a title, a URL and an image."""

    def __init__(self, name: str, columns: list[str]) -> None:
        super().__init__(name)
        self.columns = columns

    def records(
        self, on_problem: OnProblem, progress: Progress = silent, verbatim: Collection[str] = ()
    ) -> Iterator[Record]:
        return iter(())


def describe(source: Source, request: SyncRequest) -> Columns:
    origin: FromClause
    # Line breaks end a last comment, which would swallow the closing bracket.
    condition = text(f"({verbatim(request.where)}\n)") if request.where else true()
    with source.connection() as connection:
        if request.table:
            origin, types, primary_key = _table(connection, request.table)
        else:
            query = verbatim(str(request.query).strip().rstrip(";")) + "\n"
            origin, types, primary_key = text(query).columns().subquery("source"), {}, []
        rows: Select[*tuple[Any, ...]] = select(text("*")).select_from(origin).where(condition)
        with connection.execute(rows.where(text("1 = 0"))) as nothing:
            names = list(nothing.keys())
    subject = f'The table "{request.table}"' if request.table else "The query"
    for name in names:
        # SQLite would call a second "id" "id:1".
        if names.count(name) > 1 or (request.query and f"{name}:1" in names):
            raise InvalidRequest(f'{subject} has two columns "{name}". Rename one with AS.')

    def required(name: str) -> str:
        if found := find_column(name, names):
            return found
        raise InvalidRequest(f'{subject} has no column "{name}".{hint(name, names)}')

    key = list(map(required, request.id_field)) or primary_key or _named_as_id(names)
    if not key:
        raise InvalidRequest(
            f'{subject} has no primary key or "id" column. Name the ids with --id-field.'
        )
    kept = list(dict.fromkeys(map(required, request.columns))) or names
    cursor = request.cursor and required(request.cursor)
    return Columns(origin, condition, kept, key, cursor, types)


def _table(
    connection: Connection, full_name: str
) -> tuple[FromClause, dict[str, TypeEngine[Any]], list[str]]:
    inspector = inspect(connection)
    before_dot, _, name = full_name.rpartition(".")
    schema = before_dot or None
    if schema and schema not in inspector.get_schema_names():
        schema, name = None, full_name
    if not inspector.has_table(name, schema):
        known = inspector.get_table_names(schema) + inspector.get_view_names(schema)
        raise InvalidRequest(f'The database has no table "{full_name}".{hint(name, known)}')
    with catch_warnings(action="ignore", category=SAWarning):
        # SQLAlchemy warns of each type that it does not know, such as `point`.
        types = {column["name"]: column["type"] for column in inspector.get_columns(name, schema)}
    primary_key = inspector.get_pk_constraint(name, schema)["constrained_columns"]
    return table(name, schema=schema), types, primary_key


def _named_as_id(names: Sequence[str]) -> list[str]:
    name = find_column("id", names) or find_column("_id", names)
    return [name] if name else surely_named("id", names[:1])
