"""One SQLite file: its connections, its transactions and its format version."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock

from dotori.model.errors import InvalidRequest, StorageError
from dotori.store import guards
from dotori.store.checksums import DamagedRow
from dotori.store.sql import BUSY_SECONDS, Migration

CHECKED_WHOLLY_BYTES = 2**20
"""Opening checks all of a file up to this size, in a few milliseconds. A backup checks any."""
BULK_ROWS = 1_000

_DAMAGED = "The file is damaged. Restore it from a backup."


class SqliteConnection(sqlite3.Connection):
    is_postgres = False
    is_unlocked = False
    """Such a connection would not notice a later write, so it is used only once."""

    def stream(self, query: str, values: Sequence[Any] = (), /) -> Iterator[Any]:
        # A cursor that is left open would pin its moment for whoever has the connection next.
        rows = self.execute(query, values)
        try:
            yield from iter(rows.fetchone, None)
        finally:
            # After an error, the connection may have been closed first.
            with suppress(sqlite3.ProgrammingError):
                rows.close()


class SqliteDatabase:
    """Two pools of connections, for reading and for writing, that any thread may use."""

    def __init__(
        self, path: Path, migrations: Sequence[Migration], read_only: bool = False
    ) -> None:
        self.path = path
        self._migrations = migrations
        self._readers: list[SqliteConnection] = []
        self._writers: list[SqliteConnection] = []
        self._closed = False
        self._is_read_only = read_only
        with self._lent(self._writers) as connection:
            connection.execute("BEGIN")
            with connection:
                if version := self._version(connection):
                    check(connection, path, wholly=_size(connection) <= CHECKED_WHOLLY_BYTES)
            if version < len(migrations):
                self._check_writable()
                # A change of journal mode is refused at once if another is under way.
                with FileLock(f"{path}.lock"):
                    self._migrate(connection)

    def reading(self) -> AbstractContextManager[SqliteConnection]:
        return self._lent(self._readers)

    @contextmanager
    def writing(self) -> Iterator[SqliteConnection]:
        self._check_writable()
        with self._lent(self._writers) as connection:
            before = connection.total_changes
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection
            # The cache is for bulk loads. Small writes would fill it for hours, and gain nothing.
            if connection.total_changes - before < BULK_ROWS:
                connection.execute("PRAGMA shrink_memory")

    def close(self) -> None:
        """Release the file. Results that are read later open it just for that moment."""
        self._closed = True
        for idle in self._readers, self._writers:
            while idle:
                idle.pop().close()

    @contextmanager
    def _lent(self, idle: list[SqliteConnection]) -> Iterator[SqliteConnection]:
        connection = None
        try:
            with suppress(IndexError):
                connection = idle.pop()
            connection = connection or self._connect(for_reading=idle is self._readers)
            yield connection
        except sqlite3.DatabaseError as error:
            raise _explained(self.path, error) from error
        except DamagedRow as error:
            raise StorageError(f"{self.path}: {error}") from None
        except (orjson.JSONDecodeError, UnicodeDecodeError) as error:
            raise StorageError(f"{self.path}: a value cannot be read. {_DAMAGED}") from error
        except UnicodeEncodeError as error:
            raise InvalidRequest(f"{error.object!r:.60} is not valid Unicode text.") from error
        except (LookupError, TypeError):
            # A row that must be there may be lost.
            if connection:
                check(connection, self.path)
            raise
        finally:
            if connection and (self._closed or connection.is_unlocked):
                connection.close()
            elif connection:
                idle.append(connection)

    def _connect(self, for_reading: bool) -> SqliteConnection:
        # Locks need the files beside the database, which only a writer can make.
        is_unlocked = self._is_read_only and not Path(f"{self.path}-wal").exists()
        is_stand_in = is_unlocked and not self.path.exists()
        mode = "immutable=1" if is_unlocked else "mode=ro" if self._is_read_only else ""
        connection = sqlite3.connect(
            ":memory:" if is_stand_in else f"{self.path.absolute().as_uri()}?{mode}",
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            factory=SqliteConnection,
            uri=True,
        )
        connection.is_unlocked = is_unlocked
        guards.add_functions(connection)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA temp_store = MEMORY")
        connection.execute("PRAGMA cell_size_check = ON")
        connection.execute("PRAGMA cache_size = -65536")
        connection.execute("PRAGMA journal_size_limit = 67108864")
        if is_stand_in:
            self._migrate(connection)
        if for_reading:
            guards.add_views(connection)
        return connection

    def _check_writable(self) -> None:
        if self._is_read_only:
            raise StorageError(
                f"{self.path} cannot be written, since its folder is read-only. "
                "Change the folder's permissions, or work on a copy."
            )

    def _version(self, connection: SqliteConnection) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > (newest := len(self._migrations)):
            raise StorageError(
                f"{self.path} has format {version}, and this Dotori reads up to {newest}. "
                "Upgrade Dotori."
            )
        if version < 1 and connection.execute("SELECT 1 FROM sqlite_schema").fetchone():
            raise StorageError(f"{self.path}: its tables have no format. {_DAMAGED}")
        return version

    def _migrate(self, connection: SqliteConnection) -> None:
        connection.execute("PRAGMA page_size = 16384")
        # Deleted rows give their pages back to the disk. Only a new file can be told so.
        connection.execute("PRAGMA auto_vacuum = FULL")
        connection.execute("PRAGMA journal_mode = WAL")
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            for migration in self._migrations[self._version(connection) :]:
                for statement in migration:
                    guards.execute(connection, statement)
            connection.execute(f"PRAGMA user_version = {len(self._migrations)}")
            connection.execute(f"PRAGMA application_id = {guards.schema_checksum(connection)}")


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Give SQLite's errors the file's name and a way out, on a connection outside any pool."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise _explained(path, error) from error


def check(connection: sqlite3.Connection, path: Path, wholly: bool = True) -> None:
    """Check the definitions of the tables and, wholly, that no row or index entry is lost."""
    with explaining(path):
        (expected,) = connection.execute("PRAGMA application_id").fetchone()
        if guards.schema_checksum(connection) != expected:
            raise StorageError(f"{path}: its tables are not as they were made. {_DAMAGED}")
        if wholly and connection.execute("PRAGMA main.integrity_check(1)").fetchone() != ("ok",):
            raise StorageError(f"{path}: its pages do not agree. {_DAMAGED}")


def check_copy(copy: Path, original: Path) -> None:
    """Read every page and every row."""
    with explaining(original), closing(sqlite3.connect(copy)) as connection:
        guards.add_functions(connection)
        check(connection, original)
        guards.check_rows(connection)


def _size(connection: SqliteConnection) -> int:
    size = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return int(connection.execute(size).fetchone()[0])


def _explained(path: Path, error: sqlite3.DatabaseError) -> StorageError:
    if str(error) == guards.FAILURE:
        return StorageError(f"{path}: a row fails its checksum. {_DAMAGED}")
    return StorageError(f"{path}: {error}. {_advice(error)}".strip())


def _advice(error: sqlite3.DatabaseError) -> str:
    kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if kind in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return "Check that the disk has free space, and try again."
    if kind in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return "Another process is writing. Try again when it is done."
    if kind in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or "decode" in str(error):
        return _DAMAGED
    if kind in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        return "Check that the folder exists, and that you may write to it."
    return ""
