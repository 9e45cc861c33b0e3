"""A cluster's files are rows in the store. Each machine keeps copies, which it can memory-map."""

import os
import time
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from dotori.model.errors import StorageError
from dotori.store.database import Database
from dotori.store.shared import Files
from dotori.store.sql import Connection

PART_BYTES = 2**18
DRAFT_SECONDS = 3_600
"""A younger file that is not shared may be about to be published."""

MIGRATIONS = [
    [
        # A copy is up to date if its modification time, in nanoseconds, is the stamp.
        """CREATE TABLE shared_files (
            name TEXT, part INTEGER, stamp INTEGER NOT NULL, content BLOB NOT NULL,
            PRIMARY KEY (name, part)
        )"""
    ]
]

_PARTS = "SELECT stamp, content FROM shared_files WHERE name = ? ORDER BY part"
# "0" is the character after "/".
_BELOW = "name > ?1 || '/' AND name < ?1 || '0'"


class SharedFiles(Files):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._database = Database(folder / "shared_files", MIGRATIONS)

    def publish(self, draft: Path, path: Path) -> None:
        with self._database.writing() as connection:
            stamp = upload(connection, self._name(path), draft)
        os.utime(draft, ns=(stamp, stamp))
        draft.replace(path)

    def fetch(self, path: Path) -> None:
        name, lookup = self._name(path), "SELECT stamp FROM shared_files WHERE name = ? LIMIT 1"
        with self._database.reading() as connection:
            row = connection.execute(lookup, [name]).fetchone()
            if row is None:
                path.unlink(missing_ok=True)
            elif row[0] != _stamp_of(path):
                download(connection, name, path)

    def fetch_below(self, folder: Path) -> None:
        for path, stamp in self._below(folder).items():
            if stamp != _stamp_of(path):
                self.fetch(path)

    def read(self, path: Path) -> bytes:
        with self._database.reading() as connection:
            if not (parts := connection.execute(_PARTS, [self._name(path)]).fetchall()):
                raise FileNotFoundError(path)
            return b"".join(content for _, content in parts)

    def evict(self, path: Path) -> None:
        super().remove(path)

    def prune(self, folder: Path) -> None:
        shared = self._below(folder)
        for path in set(folder.rglob("*")).difference(shared):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - DRAFT_SECONDS:
                    path.unlink()

    def entries(self, folder: Path) -> dict[Path, float]:
        changes = super().entries(folder)
        for path, stamp in self._below(folder).items():
            entry = folder / path.relative_to(folder).parts[0]
            changes[entry] = max(changes.get(entry, 0), stamp / 1e9)
        return changes

    def remove(self, path: Path) -> None:
        with self._database.writing() as connection:
            delete = f"DELETE FROM shared_files WHERE name = ?1 OR {_BELOW}"
            connection.execute(delete, [self._name(path)])
        super().remove(path)

    def _below(self, folder: Path) -> dict[Path, int]:
        with self._database.reading() as connection:
            stamps = stamps_below(connection, self._name(folder))
        return {self._folder / name: stamp for name, stamp in stamps.items()}

    def _name(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix()


def stamps_below(connection: Connection, folder: str) -> dict[str, int]:
    query = f"SELECT name, stamp FROM shared_files WHERE {_BELOW} AND part = 0"
    return dict(connection.execute(query, [folder]))


def upload(connection: Connection, name: str, path: Path) -> int:
    """Returns the stamp. It is in whole microseconds, since some file systems keep no more."""
    stamp = time.time_ns() // 1_000 * 1_000
    connection.execute("DELETE FROM shared_files WHERE name = ?", [name])
    with path.open("rb") as file:
        for part in range(path.stat().st_size // PART_BYTES + 1):
            row = name, part, stamp, file.read(PART_BYTES)
            connection.execute("INSERT INTO shared_files VALUES (?, ?, ?, ?)", row)
    return stamp


def download(connection: Connection, name: str, path: Path) -> None:
    """Other processes may be at it too, so each writes under a name of its own."""
    draft, stamp = path.with_name(f".{token_hex(8)}.part"), None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            for row in connection.stream(_PARTS, [name]):
                stamp, content = row
                file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if stamp is not None:
            os.utime(draft, ns=(stamp, stamp))
            draft.replace(path)
    except OSError as error:
        raise StorageError(
            f"{path} cannot be written: {error.strerror}. Free some space, or check the folder."
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _stamp_of(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except FileNotFoundError:
        return None
