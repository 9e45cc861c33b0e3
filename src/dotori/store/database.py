"""One store's tables: a SQLite file or, if its folder names a cluster, tables in PostgreSQL."""

import os
from collections.abc import Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from dotori.store.cluster import cluster_of, is_clustered
from dotori.store.sql import Connection, Migration
from dotori.store.sqlite import SqliteDatabase

if TYPE_CHECKING:
    from dotori.store.postgres import PostgresDatabase


class Database:
    """Any thread may use it. Its format version counts the migrations that it has had."""

    def __init__(self, path: Path, migrations: Sequence[Migration]) -> None:
        self._engine: SqliteDatabase | PostgresDatabase
        if cluster := cluster_of(path.parent):
            from dotori.store import postgres

            self._engine = postgres.PostgresDatabase(cluster, path.stem, migrations)
        else:
            self._engine = SqliteDatabase(path, migrations, is_read_only(path.parent))

    def reading(self) -> AbstractContextManager[Connection]:
        """A connection on which each statement sees the latest commit."""
        return self._engine.reading()

    def writing(self) -> AbstractContextManager[Connection]:
        """A transaction that is on disk when the block ends, or else never happened.

        Writers take turns, so numbers that they give out rise in the order of their commits.
        """
        return self._engine.writing()

    def close(self) -> None:
        self._engine.close()


def is_read_only(folder: Path) -> bool:
    """Then its databases can only be read, and one that has no file reads as empty."""
    return not os.access(folder, os.W_OK) and folder.exists() and not is_clustered(folder)


def exists(path: Path) -> bool:
    """Whether a database may hold anything. Opening it to see would leave a file behind."""
    return path.exists() or is_clustered(path.parent)
