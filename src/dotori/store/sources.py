"""What was read from which file, so that the next run reads only what changed."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from dotori.store.database import Database
from dotori.store.sql import Connection

SOURCES_FILE = "sources.sqlite"

# Paths are bytes, since a file's name need not be valid Unicode.
MIGRATIONS = [
    [
        """CREATE TABLE roots (
            number INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, name TEXT NOT NULL, base_url TEXT
        )""",
        """CREATE TABLE files (
            number INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, id LONGTEXT NOT NULL UNIQUE,
            url TEXT NOT NULL, device TEXT NOT NULL,
            stamp TEXT, digest TEXT, problem TEXT, linkage TEXT
        )""",
        "CREATE TABLE links (id LONGTEXT NOT NULL UNIQUE, links BLOB NOT NULL)",
        "CREATE TABLE linking (due INTEGER NOT NULL)",
        "INSERT INTO linking VALUES (0)",
        """CREATE TABLE logs (
            number INTEGER PRIMARY KEY, path BLOB NOT NULL, name LONGTEXT NOT NULL UNIQUE,
            stamp TEXT NOT NULL, digest TEXT NOT NULL,
            length INTEGER NOT NULL, offset INTEGER NOT NULL, line INTEGER NOT NULL,
            settled INTEGER NOT NULL, entries INTEGER NOT NULL
        )""",
    ]
]

FileLinks = Sequence[tuple[str, str]]
"""The address and the text of each link in a file."""


class Root(NamedTuple):
    """A folder or a file that was added. The ids of its documents start with its name."""

    path: Path
    name: str
    base_url: str | None = None


class SourceFile(NamedTuple):
    path: Path
    id: str
    url: str
    device: str
    stamp: str | None = None
    """Its size and times when it was last read."""
    digest: str | None = None
    """Of the content that its document was made from. None if it may have no document."""
    problem: str | None = None
    linkage: str | None = None
    """A digest of the `links` and `anchors` in its document. None if they are due."""


class Log(NamedTuple):
    """One run of a log, from its first line until it is truncated. Rotation changes its path."""

    path: Path
    name: str
    stamp: str = ""
    digest: str = ""
    """Of the start and the end of the `length` bytes that were read."""
    length: int = 0
    offset: int = 0
    """Where to read on: at the last entry, which may yet grow."""
    line: int = 1
    settled: int = 0
    """How many of its `entries` come before the offset."""
    entries: int = 0


class Sources:
    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / SOURCES_FILE, MIGRATIONS)

    def roots(self) -> list[Root]:
        return [Root(*row) for row in self._rows("roots")]

    def files(self) -> list[SourceFile]:
        return [SourceFile(*row) for row in self._rows("files")]

    def logs(self) -> list[Log]:
        return [Log(*row) for row in self._rows("logs")]

    def links(self) -> Iterator[tuple[str, FileLinks]]:
        with self._database.reading() as connection:
            for id, links in connection.stream("SELECT id, links FROM links"):
                yield id, orjson.loads(links)

    def links_are_due(self) -> bool:
        """Whether files were read or forgotten since the last `mark_linked`."""
        with self._database.reading() as connection:
            return bool(connection.execute("SELECT due FROM linking").fetchone()[0])

    def mark_linked(self) -> None:
        with self._database.writing() as connection:
            connection.execute("UPDATE linking SET due = 0")

    def save(
        self,
        *,
        roots: Iterable[Root] = (),
        files: Iterable[SourceFile] = (),
        logs: Iterable[Log] = (),
        links: Mapping[str, FileLinks] | None = None,
    ) -> None:
        with self._database.writing() as connection:
            _replace(connection, "roots", roots, unique=["path"])
            _replace(connection, "logs", logs, unique=["name"])
            if _replace(connection, "files", files, unique=["path", "id"]):
                connection.execute("UPDATE linking SET due = 1")
            rows = [(id, orjson.dumps(found)) for id, found in (links or {}).items()]
            connection.executemany("DELETE FROM links WHERE id = ?", zip(links or ()))
            connection.executemany("INSERT INTO links VALUES (?, ?)", rows)

    def forget(self, ids: Sequence[str]) -> None:
        with self._database.writing() as connection:
            if connection.executemany("DELETE FROM files WHERE id = ?", zip(ids)).rowcount > 0:
                connection.execute("UPDATE linking SET due = 1")
            connection.executemany("DELETE FROM links WHERE id = ?", zip(ids))

    def move(self, old: Path, new: Path) -> None:
        """Record that a folder or a file, with all below it, is now somewhere else."""
        with self._database.writing() as connection:
            for table in ("roots", "files", "logs"):
                moves = [
                    (os.fsencode(new / path.relative_to(old)), os.fsencode(path))
                    for path, *_ in self._rows(table)
                    if path.is_relative_to(old)
                ]
                connection.executemany(f"UPDATE {table} SET path = ? WHERE path = ?", moves)

    def close(self) -> None:
        self._database.close()

    def _rows(self, table: str) -> list[tuple[Any, ...]]:
        with self._database.reading() as connection:
            rows = connection.execute(f"SELECT * FROM {table} ORDER BY number")
            return [(Path(os.fsdecode(path)), *rest) for _, path, *rest in rows]


def _replace(
    connection: Connection, table: str, rows: Iterable[Root | SourceFile | Log], unique: list[str]
) -> int:
    """Each row takes the place of any that shares a unique column with it. Returns their count."""
    count, clashes = 0, " OR ".join(f"{column} = ?" for column in unique)
    for row in rows:
        values = row._asdict() | {"path": os.fsencode(row.path)}
        connection.execute(f"DELETE FROM {table} WHERE {clashes}", [values[c] for c in unique])
        count += connection.execute(
            f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})",
            list(values.values()),
        ).rowcount
    return count


def stamp_of(status: os.stat_result) -> str:
    # The change time catches an edit that keeps the size and puts the modification time back.
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
