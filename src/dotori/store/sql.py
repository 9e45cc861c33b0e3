"""What a store may ask of a connection, whichever database is behind it.

Statements are written for SQLite, in the part of its SQL that `postgres/dialect.py` translates.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Protocol, Self

BUSY_SECONDS = 120
"""How long a writer waits for its turn."""

VALUES_PER_LOOKUP = 500

Migration = Sequence[str]
"""The statements that take a database from one format version to the next."""


class Rows(Protocol):
    @property
    def rowcount(self) -> int: ...

    @property
    def description(self) -> Any: ...

    def fetchone(self) -> Any: ...

    def fetchall(self) -> list[Any]: ...

    def __iter__(self) -> Iterator[Any]: ...


class Connection(Protocol):
    is_postgres: bool

    def execute(self, statement: str, values: Sequence[Any] = (), /) -> Rows: ...

    def executemany(self, statement: str, rows: Iterable[Sequence[Any]], /) -> Rows: ...

    def stream(self, query: str, values: Sequence[Any] = (), /) -> Iterator[Any]:
        """Rows as of one moment, a few at a time. Until they end, ask nothing else."""


class Either(str):
    """A statement that cannot be translated, and so is written twice."""

    postgres: str

    def __new__(cls, *, sqlite: str, postgres: str) -> Self:
        statement = super().__new__(cls, sqlite)
        statement.postgres = postgres
        return statement


def index_of_names(name: str, table: str, column: str) -> Either:
    """For a LONGTEXT column, whose values may be too long for PostgreSQL's B-trees."""
    return Either(
        sqlite=f"CREATE INDEX {name} ON {table} ({column}) WHERE {column} IS NOT NULL",
        postgres=f'CREATE INDEX {name} ON {table} USING hash ("{column}")',
    )


def among(connection: Connection, query: str, values: Sequence[Any]) -> Iterator[Any]:
    """The rows of a query that ends in IN, for any number of values."""
    for start in range(0, len(values), VALUES_PER_LOOKUP):
        some = values[start : start + VALUES_PER_LOOKUP]
        yield from connection.execute(f"{query} ({','.join('?' * len(some))})", some)


def upsert(table: str, key: str, *others: str) -> str:
    """The statement that adds a row, or replaces the one with its key."""
    marks = ", ".join("?" * (key.count(",") + 1 + len(others)))
    changes = ", ".join(f"{column} = excluded.{column}" for column in others)
    return f"""INSERT INTO {table} ({key}, {", ".join(others)}) VALUES ({marks})
        ON CONFLICT ({key}) DO UPDATE SET {changes}"""
