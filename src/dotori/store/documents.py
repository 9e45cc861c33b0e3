"""The store of documents and settings."""

import time
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import orjson

from dotori.model.documents import Document, Encoded
from dotori.model.protocols import Changes
from dotori.model.settings import Settings
from dotori.store import batches
from dotori.store.database import Database
from dotori.store.sql import Connection, Either, among

STORE_FILE = "store.sqlite"

RETIRED_SECONDS = 600
"""How long a replaced version stays readable for the searches that matched it."""

BATCH_DOCUMENTS = 10_000
BATCH_BYTES = 4 * 2**20

MIGRATIONS = [
    [
        Either(
            sqlite="CREATE TABLE identity AS SELECT lower(hex(randomblob(16))) AS value",
            postgres="CREATE TABLE identity AS SELECT md5(gen_random_uuid()::text) AS value",
        ),
        "CREATE TABLE settings (version INTEGER PRIMARY KEY, body BLOB NOT NULL)",
        # A row with no body is a tombstone: it keeps the key, and tells the index to delete.
        """CREATE TABLE documents (
            key INTEGER PRIMARY KEY, id LONGTEXT NOT NULL UNIQUE, sequence INTEGER NOT NULL,
            body BLOB
        )""",
        "CREATE INDEX documents_by_sequence ON documents (sequence)",
        """CREATE TABLE retired (
            sequence INTEGER PRIMARY KEY, retired_at INTEGER NOT NULL, body BLOB NOT NULL
        )""",
        "CREATE INDEX retired_by_age ON retired (retired_at)",
        Either(
            sqlite="""CREATE TRIGGER retire AFTER UPDATE ON documents WHEN old.body IS NOT NULL
            BEGIN
                INSERT INTO retired VALUES (old.sequence, strftime('%s', 'now'), old.body);
            END""",
            postgres="""DO $do$ BEGIN
                CREATE FUNCTION retire() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    INSERT INTO retired VALUES (old.sequence, extract(epoch FROM now()), old.body);
                    RETURN NULL;
                END $$;
                CREATE TRIGGER retire AFTER UPDATE ON documents FOR EACH ROW
                WHEN (old.body IS NOT NULL) EXECUTE FUNCTION retire();
            END $do$""",
        ),
    ]
]


class DocumentStore:
    """Implements `Store`."""

    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / STORE_FILE, MIGRATIONS)
        with self._database.reading() as connection:
            self.identity: str = connection.execute("SELECT value FROM identity").fetchone()[0]

    def sequence(self) -> int:
        with self._database.reading() as connection:
            return batches.latest_sequence(connection)

    def put(self, documents: Sequence[Encoded]) -> int:
        with self._database.writing() as connection:
            return _put(connection, documents)

    def revise(
        self, ids: Sequence[str], revise: Callable[[dict[str, Document]], Sequence[Encoded]]
    ) -> int:
        with self._database.writing() as connection:
            return _put(connection, revise(_get(connection, ids)))

    def delete(self, ids: Sequence[str]) -> int:
        with self._database.writing() as connection:
            _forget_retired(connection)
            return connection.executemany(
                "UPDATE documents SET sequence = ?, body = NULL WHERE id = ? AND body IS NOT NULL",
                enumerate(ids, start=batches.latest_sequence(connection) + 1),
            ).rowcount

    def get(self, ids: Sequence[str]) -> dict[str, Document]:
        with self._database.reading() as connection:
            return _get(connection, ids)

    def keys_of(self, ids: Sequence[str]) -> dict[str, int]:
        with self._database.reading() as connection:
            keys = dict(among(connection, "SELECT id, key FROM documents WHERE id IN", ids))
        return {id: keys[id] for id in ids if id in keys}

    def documents(self) -> Iterator[Document]:
        everything = "SELECT body FROM documents WHERE body IS NOT NULL ORDER BY key"
        with self._database.reading() as connection:
            yield from (orjson.loads(body) for (body,) in connection.stream(everything))

    def versions(self, sequences: Sequence[int]) -> dict[int, Document]:
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT sequence, body FROM json_each(?1) JOIN documents ON sequence = value
                WHERE body IS NOT NULL UNION ALL
                SELECT sequence, body FROM json_each(?1) JOIN retired ON sequence = value""",
                [orjson.dumps(sequences).decode()],
            )
            return {sequence: orjson.loads(body) for sequence, body in rows}

    def changes(self, after: int) -> Changes:
        batch = "SELECT * FROM documents WHERE sequence > ? ORDER BY sequence LIMIT ?"
        with self._database.reading() as connection:
            (sizes,) = batches.read(connection, ["length(body)"], batch, after, BATCH_DOCUMENTS)
            fitting = bisect_right(list(accumulate(size or 0 for size in sizes)), BATCH_BYTES)
            columns = ["key", "sequence", "body"]
            return Changes(*batches.read(connection, columns, batch, after, max(fitting, 1)))

    def settings(self) -> Settings:
        with self._database.reading() as connection:
            return _settings(connection)

    def configure(self, changes: Mapping[str, Any]) -> Settings:
        with self._database.writing() as connection:
            current = _settings(connection)
            settings = current.changed(changes)
            if settings != current:
                body = settings.model_dump_json(exclude_unset=True).encode()
                connection.execute("INSERT INTO settings (body) VALUES (?)", [body])
            return settings

    def close(self) -> None:
        self._database.close()


def _settings(connection: Connection) -> Settings:
    row = connection.execute("SELECT body FROM settings ORDER BY version DESC LIMIT 1").fetchone()
    return _parsed_settings(row[0] if row else b"{}")


@lru_cache(maxsize=8)
def _parsed_settings(body: bytes) -> Settings:
    """Every write reads the settings, and they may hold thousands of synonyms."""
    return Settings.of(orjson.loads(body))


def _get(connection: Connection, ids: Sequence[str]) -> dict[str, Document]:
    lookup = "SELECT id, body FROM documents WHERE body IS NOT NULL AND id IN"
    return {id: orjson.loads(body) for id, body in among(connection, lookup, ids)}


def _put(connection: Connection, documents: Sequence[Encoded]) -> int:
    _forget_retired(connection)
    return batches.write(connection, documents)


def _forget_retired(connection: Connection) -> None:
    expired = int(time.time()) - RETIRED_SECONDS
    connection.execute("DELETE FROM retired WHERE retired_at < ?", [expired])
