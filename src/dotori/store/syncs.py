"""How far each sync has read its database, and which documents came from it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from dotori.store.database import Database
from dotori.store.sql import among, upsert

SYNCS_FILE = "syncs.sqlite"

MIGRATIONS = [
    [
        "CREATE TABLE syncs (name TEXT PRIMARY KEY, body TEXT NOT NULL)",
        "CREATE TABLE synced_rows (id LONGTEXT NOT NULL UNIQUE, sync TEXT NOT NULL, stamp TEXT)",
    ]
]


@dataclass
class SyncState:
    """Holds no user name, password or SQL."""

    name: str
    source: str
    """The database's kind, host and name."""
    subject: str
    """A digest of the table's name, or of the query."""
    recipe: str = ""
    """A digest of all that decides a row's document. If it changes, every row is read again."""
    way: str = "polling"
    marks: list[tuple[float, str]] = field(default_factory=list)
    """The cursor's recent greatest values, each with the time when it was first seen."""
    slot: str | None = None
    position: int | None = None
    """All changes before this place in PostgreSQL's log are in the collection."""
    synced_at: float | None = None
    """When the last complete pass began."""


class SyncStore:
    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / SYNCS_FILE, MIGRATIONS)

    def all(self) -> dict[str, SyncState]:
        with self._database.reading() as connection:
            rows = connection.execute("SELECT name, body FROM syncs ORDER BY name")
            return {name: SyncState(**orjson.loads(body)) for name, body in rows}

    def save(self, state: SyncState) -> None:
        with self._database.writing() as connection:
            body = orjson.dumps(state).decode()
            connection.execute(upsert("syncs", "name", "body"), [state.name, body])

    def drop(self, name: str) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM synced_rows WHERE sync = ?", [name])
            connection.execute("DELETE FROM syncs WHERE name = ?", [name])

    def count(self, name: str) -> int:
        with self._database.reading() as connection:
            select = "SELECT count(*) FROM synced_rows WHERE sync = ?"
            return int(connection.execute(select, [name]).fetchone()[0])

    def stamps(self, name: str) -> dict[str, str | None]:
        """A sync's ids, each with the stamp of the row as it was last stored, if it was."""
        with self._database.reading() as connection:
            select = "SELECT id, stamp FROM synced_rows WHERE sync = ?"
            return dict(connection.stream(select, [name]))

    def owners(self, ids: Sequence[str]) -> dict[str, str]:
        """The name of the sync that each id belongs to, for those that belong to one."""
        with self._database.reading() as connection:
            return dict(among(connection, "SELECT id, sync FROM synced_rows WHERE id IN", ids))

    def claim(self, name: str, ids: Iterable[str]) -> None:
        with self._database.writing() as connection:
            connection.executemany(
                "INSERT INTO synced_rows VALUES (?, ?, NULL) ON CONFLICT DO NOTHING",
                ((id, name) for id in ids),
            )

    def stamp(self, stamps: Mapping[str, str]) -> None:
        with self._database.writing() as connection:
            connection.executemany(
                "UPDATE synced_rows SET stamp = ? WHERE id = ? AND coalesce(stamp, '') <> ?",
                ((stamp, id, stamp) for id, stamp in stamps.items()),
            )

    def release(self, ids: Iterable[str]) -> None:
        with self._database.writing() as connection:
            connection.executemany("DELETE FROM synced_rows WHERE id = ?", zip(ids))

    def close(self) -> None:
        self._database.close()
