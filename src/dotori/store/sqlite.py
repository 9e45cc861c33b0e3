"""One SQLite file: its connections, its transactions and its format version."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson
from filelock import FileLock

from dotori.model.errors import InvalidRequest, StorageError
from dotori.store.checksums import DamagedRow
from dotori.store.sql import BUSY_SECONDS, Migration

_DAMAGED = "The file is damaged. Restore it from a backup."


class SqliteConnection(sqlite3.Connection):
    is_postgres = False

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
    """A pool of connections that any thread may use."""

    def __init__(self, path: Path, migrations: Sequence[Migration]) -> None:
        self.path = path
        self._idle: list[SqliteConnection] = []
        self._closed = False
        with self.reading() as connection:
            version = self._version(connection, len(migrations))
        if version < len(migrations):
            self._migrate(migrations)

    @contextmanager
    def reading(self) -> Iterator[SqliteConnection]:
        connection = None
        try:
            with suppress(IndexError):
                connection = self._idle.pop()
            connection = connection or self._connect()
            yield connection
        except sqlite3.DatabaseError as error:
            raise _explained(self.path, error) from error
        except DamagedRow as error:
            raise StorageError(f"{self.path}: {error}") from None
        except (orjson.JSONDecodeError, UnicodeDecodeError) as error:
            # SQLite checks the structure of its pages, and not the values in them.
            raise StorageError(f"{self.path}: a value cannot be read. {_DAMAGED}") from error
        except UnicodeEncodeError as error:
            raise InvalidRequest(f"{error.object!r:.60} is not valid Unicode text.") from error
        except (LookupError, TypeError) as error:
            if connection and not _is_sound(connection):
                raise StorageError(f"{self.path}: a row is incomplete. {_DAMAGED}") from error
            raise
        finally:
            if connection and self._closed:
                connection.close()
            elif connection:
                self._idle.append(connection)

    @contextmanager
    def writing(self) -> Iterator[SqliteConnection]:
        with self.reading() as connection, connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        """Release the file. Results that are read later open it just for that moment."""
        self._closed = True
        while self._idle:
            self._idle.pop().close()

    def _connect(self) -> SqliteConnection:
        connection = sqlite3.connect(
            self.path,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            factory=SqliteConnection,
        )
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA temp_store = MEMORY")
        connection.execute("PRAGMA cache_size = -65536")
        connection.execute("PRAGMA journal_size_limit = 67108864")
        return connection

    def _version(self, connection: SqliteConnection, newest: int) -> int:
        version: int = connection.execute("PRAGMA user_version").fetchone()[0]
        if version > newest:
            raise StorageError(
                f"{self.path} has format {version}, and this Dotori reads up to {newest}. "
                "Upgrade Dotori."
            )
        return version

    def _migrate(self, migrations: Sequence[Migration]) -> None:
        # SQLite refuses a change of journal mode at once, without waiting, if another is under way.
        with FileLock(f"{self.path}.lock"):
            with self.reading() as connection:
                connection.execute("PRAGMA page_size = 16384")
                # Deleted rows give their pages back to the disk. Only a new file can be told so.
                connection.execute("PRAGMA auto_vacuum = FULL")
                connection.execute("PRAGMA journal_mode = WAL")
            with self.writing() as connection:
                for migration in migrations[self._version(connection, len(migrations)) :]:
                    for statement in migration:
                        connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {len(migrations)}")


@contextmanager
def explaining(path: Path) -> Iterator[None]:
    """Give SQLite's errors the file's name and a way out, on a connection outside any pool."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise _explained(path, error) from error


def _is_sound(connection: sqlite3.Connection) -> bool:
    """Reads the whole file, so it is asked only once something has gone wrong."""
    with suppress(sqlite3.DatabaseError):
        return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    return False


def _explained(path: Path, error: sqlite3.DatabaseError) -> StorageError:
    return StorageError(f"{path}: {error}. {_advice(error)}".strip())


def _advice(error: sqlite3.DatabaseError) -> str:
    kind = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if kind in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR):
        return "Check that the disk has free space, and try again."
    if kind in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return "Another process is writing. Try again when it is done."
    if kind in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return _DAMAGED
    if kind in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM):
        return "Check that the folder exists, and that you may write to it."
    return ""
