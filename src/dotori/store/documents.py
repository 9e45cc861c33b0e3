"""The store of documents and settings."""

import time
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import Any

import orjson

from dotori.model.documents import Document, Encoded
from dotori.model.protocols import Changes
from dotori.model.settings import Settings
from dotori.store import batches
from dotori.store.batches import checked
from dotori.store.checksums import DamagedRow, checksum_of, is_intact
from dotori.store.database import Database
from dotori.store.fresh import FreshDocuments
from dotori.store.sql import Connection, Either, among

STORE_FILE = "store.sqlite"

RETIRED_SECONDS = 600
"""How long a replaced version stays readable for the searches that matched it."""
RETIRED_WRITES = 10_000
"""Or for this many of a process's writes, if sooner, so that churn cannot fill the disk."""

BATCH_DOCUMENTS = 10_000
BATCH_BYTES = 4 * 2**20

MIGRATIONS = [
    [
        Either(
            sqlite="CREATE TABLE identity AS SELECT lower(hex(randomblob(16))) AS value",
            postgres="CREATE TABLE identity AS SELECT md5(gen_random_uuid()::text) AS value",
        ),
        """CREATE TABLE settings (
            version INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, body BLOB NOT NULL
        )""",
        # A row with no body is a tombstone: it keeps the key, and tells the index to delete.
        """CREATE TABLE documents (
            key INTEGER PRIMARY KEY, id LONGTEXT NOT NULL UNIQUE, sequence INTEGER NOT NULL,
            checksum INTEGER NOT NULL, body BLOB
        )""",
        "CREATE INDEX documents_by_sequence ON documents (sequence)",
        """CREATE TABLE retired (
            sequence INTEGER PRIMARY KEY, retired_at INTEGER NOT NULL,
            checksum INTEGER NOT NULL, body BLOB NOT NULL
        )""",
        "CREATE INDEX retired_by_age ON retired (retired_at)",
        Either(
            sqlite="""CREATE TRIGGER retire AFTER UPDATE ON documents WHEN old.body IS NOT NULL
            BEGIN
                INSERT INTO retired
                VALUES (old.sequence, strftime('%s', 'now'), old.checksum, old.body);
            END""",
            postgres="""DO $do$ BEGIN
                CREATE FUNCTION retire() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                    INSERT INTO retired
                    VALUES (old.sequence, extract(epoch FROM now()), old.checksum, old.body);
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
        self._fresh = FreshDocuments()
        self._write_times = deque([0], maxlen=RETIRED_WRITES)
        with self._database.reading() as connection:
            self.identity: str = connection.execute("SELECT value FROM identity").fetchone()[0]

    def sequence(self) -> int:
        with self._database.reading() as connection:
            return batches.latest_sequence(connection)

    def put(self, documents: Sequence[Encoded]) -> int:
        with self._changing() as connection:
            before = batches.ends(connection)
            written = batches.write(connection, documents)
            all_new = batches.ends(connection).key - before.key == len(documents) > 0
        if all_new:
            self._fresh.keep(before, [body for _, body in documents])
        return written

    def revise(
        self, ids: Sequence[str], revise: Callable[[dict[str, Document]], Sequence[Encoded]]
    ) -> int:
        with self._changing() as connection:
            return batches.write(connection, revise(_get(connection, ids)))

    def delete(self, ids: Sequence[str]) -> int:
        with self._changing() as connection:
            numbered = enumerate(ids, start=batches.latest_sequence(connection) + 1)
            return connection.executemany(
                """UPDATE documents SET sequence = ?, checksum = ?, body = NULL
                WHERE id = ? AND body IS NOT NULL""",
                ((number, checksum_of(batches.TOMBSTONE, number), id) for number, id in numbered),
            ).rowcount

    def get(self, ids: Sequence[str]) -> dict[str, Document]:
        with self._database.reading() as connection:
            return _get(connection, ids)

    def keys_of(self, ids: Sequence[str]) -> dict[str, int]:
        with self._database.reading() as connection:
            keys = dict(among(connection, "SELECT id, key FROM documents WHERE id IN", ids))
        return {id: keys[id] for id in ids if id in keys}

    def documents(self) -> Iterator[Document]:
        everything = "SELECT key, id, sequence, checksum, body FROM documents ORDER BY key"
        with self._database.reading() as connection:
            for place, (key, *row) in enumerate(connection.stream(everything), start=1):
                # No row is ever deleted, so keys have no gaps.
                if key != place:
                    raise DamagedRow("The list of documents")
                if document := checked(*row):
                    yield document

    def versions(self, sequences: Sequence[int]) -> dict[int, Document]:
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT documents.id, sequence, checksum, body
                FROM json_each(?1) JOIN documents ON sequence = value UNION ALL
                SELECT NULL, sequence, checksum, body
                FROM json_each(?1) JOIN retired ON sequence = value""",
                [orjson.dumps(sequences).decode()],
            )
            return {row[1]: document for row in rows if (document := checked(*row))}

    def changes(self, after: int) -> Changes:
        batch = "SELECT * FROM documents WHERE sequence > ? ORDER BY sequence LIMIT ?"
        with self._database.reading() as connection:
            now = batches.ends(connection)
            if fresh := self._fresh.take(after, now, BATCH_DOCUMENTS, BATCH_BYTES):
                return fresh
            most = min(self._fresh.gap(after) or BATCH_DOCUMENTS, BATCH_DOCUMENTS)
            (sizes,) = batches.read(connection, ["length(body)"], batch, after, most)
            fitting = bisect_right(list(accumulate(size or 0 for size in sizes)), BATCH_BYTES)
            return batches.read_changes(connection, batch, after, max(fitting, 1))

    def settings(self) -> Settings:
        with self._database.reading() as connection:
            return _settings(connection)

    def configure(self, changes: Mapping[str, Any]) -> Settings:
        with self._database.writing() as connection:
            current = _settings(connection)
            settings = current.changed(changes)
            if settings != current:
                body = settings.model_dump_json(exclude_unset=True).encode()
                insert = "INSERT INTO settings (checksum, body) VALUES (?, ?)"
                connection.execute(insert, [checksum_of(body, 0), body])
            return settings

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _changing(self) -> Iterator[Connection]:
        with self._database.writing() as connection:
            self._write_times.append(now := int(time.time()))
            expired = max(now - RETIRED_SECONDS, self._write_times[0])
            connection.execute("DELETE FROM retired WHERE retired_at < ?", [expired])
            yield connection


def _settings(connection: Connection) -> Settings:
    latest = "SELECT body, checksum FROM settings ORDER BY version DESC LIMIT 1"
    row = connection.execute(latest).fetchone()
    if row and not is_intact(row[0], 0, row[1]):
        raise DamagedRow("The record of the settings")
    return _parsed_settings(row[0] if row else b"{}")


@lru_cache(maxsize=8)
def _parsed_settings(body: bytes) -> Settings:
    """Every write reads the settings, and they may hold thousands of synonyms."""
    return Settings.of(orjson.loads(body))


def _get(connection: Connection, ids: Sequence[str]) -> dict[str, Document]:
    lookup = "SELECT id, sequence, checksum, body FROM documents WHERE id IN"
    found = {row[0]: doc for row in among(connection, lookup, ids) if (doc := checked(*row))}
    # An id is read from the table's index, which no checksum covers.
    if any(document["id"] != id for id, document in found.items()):
        raise DamagedRow("The list of ids")
    return found
