"""A collection is one schema. Its `formats` table has a row for each store, which writers lock."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dotori.model.errors import InvalidRequest, NotFound, StorageError, Unavailable
from dotori.store.cluster import Cluster
from dotori.store.postgres.failures import BUSY, explaining
from dotori.store.postgres.pool import PostgresConnection, pool_of
from dotori.store.sql import BUSY_SECONDS, Migration

# A frozen store has been moved elsewhere, so a write to it would be lost.
_FORMATS = """CREATE TABLE formats (
    name TEXT PRIMARY KEY, version INTEGER NOT NULL DEFAULT 0, frozen INTEGER NOT NULL DEFAULT 0
)"""

# Without the timeout, a machine that vanished in mid-reply would keep its turn for many minutes.
_TAKE_TURN = """SELECT frozen, set_config('tcp_user_timeout', '25s', true) FROM formats
    WHERE name = ? FOR UPDATE"""


class Schema:
    def __init__(self, cluster: Cluster) -> None:
        self.cluster = cluster
        self._pool = pool_of(cluster.store)

    @contextmanager
    def connection(self) -> Iterator[PostgresConnection]:
        with explaining(self.cluster), self._pool.lending() as connection:
            connection.use(self.cluster.schema_name)
            yield connection

    @contextmanager
    def transaction(self) -> Iterator[PostgresConnection]:
        with self.connection() as connection, connection.raw.transaction():
            yield connection

    def origin(self) -> str | None:
        """The token of the migration that is filling it, or else "0". None if there is none."""
        query = """SELECT coalesce(obj_description(oid, 'pg_namespace'), '') FROM pg_namespace
            WHERE nspname = ?"""
        with self.connection() as connection:
            row = connection.execute(query, [self.cluster.schema_name]).fetchone()
            return row[0] if row else None

    def create(self, origin: int = 0) -> None:
        name = self.cluster.schema_name
        with self.transaction() as connection:
            if (encoding := connection.raw.info.parameter_status("server_encoding")) != "UTF8":
                raise InvalidRequest(
                    f"{self.cluster.store} keeps text as {encoding}. Name a database that was "
                    "created with ENCODING 'UTF8'."
                )
            connection.execute(f"CREATE SCHEMA {name}")
            self._set_origin(connection, origin)
            connection.execute(_FORMATS)

    def mark_whole(self) -> None:
        with self.connection() as connection:
            self._set_origin(connection, 0)

    def is_frozen(self) -> bool:
        if self.origin() is None:
            return False
        with self.connection() as connection:
            return bool(connection.execute("SELECT max(frozen) FROM formats").fetchone()[0])

    def drop(self) -> None:
        with self.connection() as connection:
            connection.execute(f"DROP SCHEMA IF EXISTS {self.cluster.schema_name} CASCADE")

    def _set_origin(self, connection: PostgresConnection, origin: int) -> None:
        connection.execute(f"COMMENT ON SCHEMA {self.cluster.schema_name} IS '{origin:d}'")


class PostgresDatabase:
    def __init__(self, cluster: Cluster, name: str, migrations: Sequence[Migration]) -> None:
        self._schema = Schema(cluster)
        self._name = name
        # Threads wait here, so that they do not each hold a connection to wait with.
        self._turn = threading.Lock()
        self.reading = self._schema.connection
        try:
            with self.reading() as connection:
                version = self._version(connection, len(migrations))
        except StorageError as error:
            if not isinstance(error, Unavailable) and self._schema.origin() is None:
                raise NotFound(
                    f'{cluster.store} has no collection "{cluster.name}". It was moved or '
                    "dropped, or else cluster.json names the wrong database."
                ) from None
            raise
        if version < len(migrations):
            self._migrate(migrations)

    @contextmanager
    def writing(self) -> Iterator[PostgresConnection]:
        cluster = self._schema.cluster
        if not self._turn.acquire(timeout=BUSY_SECONDS):
            raise Unavailable(f"{cluster.store}: {BUSY}")
        try:
            with self._schema.transaction() as connection:
                if not (turn := connection.execute(_TAKE_TURN, [self._name]).fetchone()) or turn[0]:
                    raise StorageError(
                        f'"{cluster.name}" is being moved out of {cluster.store}. If that was '
                        "interrupted, run dotori migrate --embedded again."
                    )
                yield connection
        finally:
            self._turn.release()

    def close(self) -> None:
        """The connections belong to the process."""

    def _version(self, connection: PostgresConnection, newest: int) -> int:
        query = "SELECT coalesce(max(version), 0) FROM formats WHERE name = ?"
        version: int = connection.execute(query, [self._name]).fetchone()[0]
        if version > newest:
            raise StorageError(
                f'The {self._name} tables of "{self._schema.cluster.name}" have format {version}, '
                f"and this Dotori reads up to {newest}. Upgrade Dotori."
            )
        return version

    def _migrate(self, migrations: Sequence[Migration]) -> None:
        name, newest = self._name, len(migrations)
        with self.reading() as connection:
            connection.execute(
                """INSERT INTO formats SELECT ?, 0, coalesce(max(frozen), 0) FROM formats
                ON CONFLICT DO NOTHING""",
                [name],
            )
        with self.writing() as connection:
            for migration in migrations[self._version(connection, newest) :]:
                for statement in migration:
                    connection.execute(statement)
            connection.execute("UPDATE formats SET version = ? WHERE name = ?", [newest, name])
