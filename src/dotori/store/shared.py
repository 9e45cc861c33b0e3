"""What the machines of a cluster share besides tables: files, and a few small values."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dotori.store.cluster import is_clustered
from dotori.store.database import Database
from dotori.store.sql import Connection, upsert

MIGRATIONS = [["CREATE TABLE shared_values (name TEXT PRIMARY KEY, value BLOB NOT NULL)"]]


class Files:
    """Files in a collection's folder, such as models. With one machine, there is little to do."""

    def publish(self, draft: Path, path: Path) -> None:
        """Make a finished file the one that everyone finds at a path, which may be its own."""
        draft.replace(path)

    def fetch(self, path: Path) -> None:
        """Bring this machine's copy of a file up to date, or remove it if the file is gone."""

    def fetch_below(self, folder: Path) -> None:
        """Fetch all the files in a folder, at any depth."""

    def read(self, path: Path) -> bytes:
        """A small file's content, of which no copy is left behind."""
        return path.read_bytes()

    def evict(self, path: Path) -> None:
        """Give up this machine's copy of a file or a folder, if it can be fetched again."""

    def prune(self, folder: Path) -> None:
        """Give up this machine's copies of the files in a folder that others have removed."""

    def entries(self, folder: Path) -> dict[Path, float]:
        """The files and folders in a folder, fetched or not, each with its latest change."""
        changes = {}
        for entry in folder.glob("*"):
            with suppress(FileNotFoundError):
                changes[entry] = max(path.stat().st_mtime for path in [entry, *entry.rglob("*")])
        return changes

    def remove(self, path: Path) -> None:
        """Remove a file or a folder, if it can be. Windows keeps a file that is still mapped."""
        shutil.rmtree(path, ignore_errors=True)
        with suppress(OSError):
            path.unlink()


def files_of(folder: Path) -> Files:
    if is_clustered(folder):
        from dotori.store.files import SharedFiles

        return SharedFiles(folder)
    return Files()


class SharedState:
    """For a cluster, and for what can be worked out again: no backup or migration copies it."""

    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / "shared_values", MIGRATIONS)

    def get(self, name: str) -> bytes | None:
        with self._database.reading() as connection:
            return _value(connection, name)

    def put(self, name: str, value: bytes | None) -> None:
        self.change(name, lambda _: value)

    def change(self, name: str, changed: Callable[[bytes | None], bytes | None]) -> bytes | None:
        """Replace a value with a function of it, with no other change in between."""
        with self._database.writing() as connection:
            if (value := changed(_value(connection, name))) is None:
                connection.execute("DELETE FROM shared_values WHERE name = ?", [name])
            else:
                connection.execute(upsert("shared_values", "name", "value"), [name, value])
            return value


def _value(connection: Connection, name: str) -> bytes | None:
    row = connection.execute("SELECT value FROM shared_values WHERE name = ?", [name]).fetchone()
    return row[0] if row else None
