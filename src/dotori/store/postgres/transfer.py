"""Copy a collection's tables and files between a folder and PostgreSQL, row for row."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from dotori.model.errors import StorageError
from dotori.model.protocols import Progress
from dotori.store import files
from dotori.store.catalog import DATABASES
from dotori.store.cluster import Cluster
from dotori.store.postgres.pool import PostgresConnection
from dotori.store.postgres.schema import PostgresDatabase, Schema
from dotori.store.sql import Connection
from dotori.store.sqlite import SqliteDatabase

PROGRESS_EVERY = 4_096

_CLUSTER_ONLY = {"shared_files", "shared_values", "visits"}


def copy_in(cluster: Cluster, folder: Path, paths: Iterable[Path], progress: Progress) -> None:
    """Fill a new schema with a folder's databases, and with some of its other files."""
    for name, migrations in DATABASES.items():
        if (path := folder / name).exists():
            with (
                closing(SqliteDatabase(path, migrations)) as embedded,
                embedded.reading() as source,
                PostgresDatabase(cluster, path.stem, migrations).writing() as target,
            ):
                for table in _tables(source):
                    _table_in(source, target, table, progress)
    with PostgresDatabase(cluster, "shared_files", files.MIGRATIONS).writing() as target:
        for path in paths:
            files.upload(target, path.relative_to(folder).as_posix(), path)


class Moment:
    """The whole collection as of one moment."""

    def __init__(self, connection: PostgresConnection, names: list[str]) -> None:
        self._source = connection
        self._names = names

    def copy_out(self, folder: Path, subfolders: Iterable[str], progress: Progress) -> None:
        """Fill an empty folder with SQLite files, and with the files of some subfolders."""
        for name in self._names:
            (folder / name).touch(0o600)
            with (
                closing(SqliteDatabase(folder / name, DATABASES[name])) as embedded,
                embedded.writing() as target,
            ):
                for table in _tables(target):
                    _table_out(self._source, target, table, progress)
        for subfolder in subfolders:
            (folder / subfolder).mkdir(0o700)
            for name in files.stamps_below(self._source, subfolder):
                files.download(self._source, name, folder / name)


@contextmanager
def pinned(cluster: Cluster) -> Iterator[Moment]:
    """Writers carry on, unseen."""
    names = _brought_up_to_date(cluster)
    with Schema(cluster).transaction() as connection:
        connection.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        yield Moment(connection, names)


@contextmanager
def freezing(cluster: Cluster) -> Iterator[Moment]:
    """Writers wait. If the block ends well they are refused for good, and if not they go on."""
    _brought_up_to_date(cluster)
    with Schema(cluster).transaction() as connection:
        connection.execute("LOCK TABLE formats IN EXCLUSIVE MODE")
        yield Moment(connection, _databases(connection, cluster))
        connection.execute("UPDATE formats SET frozen = 1")


def _brought_up_to_date(cluster: Cluster) -> list[str]:
    """Rows are copied into SQLite files of the newest format."""
    PostgresDatabase(cluster, "shared_files", files.MIGRATIONS)
    with Schema(cluster).connection() as connection:
        names = _databases(connection, cluster)
    for name in names:
        PostgresDatabase(cluster, Path(name).stem, DATABASES[name])
    return names


def _databases(connection: Connection, cluster: Cluster) -> list[str]:
    rows = connection.execute("SELECT name FROM formats WHERE version > 0")
    names = [f"{name}.sqlite" for (name,) in rows if name not in _CLUSTER_ONLY]
    if not set(names) <= set(DATABASES):
        raise StorageError(f'A newer Dotori has added tables to "{cluster.name}". Upgrade Dotori.')
    return names


def _tables(sqlite: Connection) -> list[str]:
    query = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    return [name for (name,) in sqlite.execute(query)]


def _table_in(source: Connection, target: PostgresConnection, table: str, tell: Progress) -> None:
    # A migration may have put a first row there.
    target.execute(f"TRUNCATE {table}")
    with target.raw.cursor().copy(f"COPY {table} FROM STDIN") as copy:
        for row in _rows(source, table, tell):
            copy.write_row(row)
    for column, counter in _counters(target, table):
        (last,) = source.execute(f"SELECT coalesce(max({column}), 0) FROM {table}").fetchone()
        if _never_reuses_keys(source, table):
            given = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?"
            (last,) = source.execute(given, [table]).fetchone()
        target.execute("SELECT setval(?, ?, false)", [counter, last + 1])
    target.execute(f"ANALYZE {table}")


def _table_out(source: Connection, target: Connection, table: str, tell: Progress) -> None:
    width = len(target.execute(f"PRAGMA table_info({table})").fetchall())
    target.execute(f"DELETE FROM {table}")
    with closing(_rows(source, table, tell)) as rows:
        target.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * width)})", rows)
    if _never_reuses_keys(target, table):
        [(_, counter)] = _counters(source, table)
        last = source.execute(f"SELECT last_value - (NOT is_called)::int FROM {counter}").fetchone()
        target.execute("DELETE FROM sqlite_sequence WHERE name = ?", [table])
        target.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, *last])


def _rows(source: Connection, table: str, progress: Progress) -> Generator[Any, None, None]:
    (total,) = source.execute(f"SELECT count(*) FROM {table}").fetchone()
    for done, row in enumerate(source.stream(f"SELECT * FROM {table}")):
        if done % PROGRESS_EVERY == 0:
            progress(f"Copying {table}", done, total)
        yield row
    if total:
        progress(f"Copying {table}", total, total)


def _counters(postgres: Connection, table: str) -> list[tuple[str, str]]:
    """The column that numbers a table's rows, if one does, and the counter behind it."""
    query = """SELECT attname::text, pg_get_serial_sequence(?1, attname) FROM pg_attribute
        WHERE attrelid = to_regclass(?1) AND attidentity != ''"""
    return postgres.execute(query, [table]).fetchall()


def _never_reuses_keys(sqlite: Connection, table: str) -> bool:
    """Models know users by key, so an erased user's key must not pass to a new one."""
    query = "SELECT 1 FROM sqlite_schema WHERE name = ? AND sql LIKE '%AUTOINCREMENT%'"
    return sqlite.execute(query, [table]).fetchone() is not None
