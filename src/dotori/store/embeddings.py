"""Embeddings by model and text hash, in a database of their own. The vector index is derived."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from dotori.store.database import Database
from dotori.store.sql import upsert

EMBEDDINGS_FILE = "embeddings.sqlite"

MIGRATIONS = [
    [
        # The model is the hash of its description, which saves repeating that in each row.
        """CREATE TABLE embeddings (
            model INTEGER NOT NULL, digest INTEGER NOT NULL, vector BLOB NOT NULL,
            UNIQUE (model, digest)
        )""",
        "CREATE TABLE facts (name TEXT PRIMARY KEY, body BLOB NOT NULL)",
    ]
]

_STORED = np.dtype("<f2")


def digest_of(text: str) -> int:
    return xxh3_64_intdigest(text.encode()) - 2**63


class EmbeddingStore:
    """Vectors are of unit length, so 16 bits keep their cosines to four decimals."""

    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / EMBEDDINGS_FILE, MIGRATIONS)

    def get(self, model: str, digests: Iterable[int]) -> dict[int, NDArray[np.float32]]:
        with self._database.reading() as connection:
            rows = connection.execute(
                """SELECT digest, vector FROM embeddings
                WHERE model = ? AND digest IN (SELECT value FROM json_each(?))""",
                [digest_of(model), str(list(digests))],
            )
            return {key: np.frombuffer(blob, _STORED).astype(np.float32) for key, blob in rows}

    def put(self, model: str, vectors: Mapping[int, NDArray[np.float32]]) -> None:
        number = digest_of(model)
        rows = [(number, key, vector.astype(_STORED).tobytes()) for key, vector in vectors.items()]
        with self._database.writing() as connection:
            connection.executemany(upsert("embeddings", "model, digest", "vector"), rows)

    def keep_only(self, model: str, digests: Sequence[int]) -> None:
        """Forget other models, and the text that no document has any more."""
        with self._database.writing() as connection:
            connection.execute("DELETE FROM embeddings WHERE model != ?", [digest_of(model)])
            connection.execute(
                """DELETE FROM embeddings WHERE model = ? AND digest IN (
                    SELECT digest FROM embeddings EXCEPT SELECT value FROM json_each(?)
                )""",
                [digest_of(model), str(list(digests))],
            )

    def fact(self, name: str) -> bytes | None:
        """Something that a rebuild of the index could not find out again, such as its recipe."""
        with self._database.reading() as connection:
            row = connection.execute("SELECT body FROM facts WHERE name = ?", [name]).fetchone()
            return row[0] if row else None

    def record(self, name: str, body: bytes | None) -> None:
        with self._database.writing() as connection:
            connection.execute("DELETE FROM facts WHERE name = ?", [name])
            if body is not None:
                connection.execute("INSERT INTO facts VALUES (?, ?)", [name, body])

    def close(self) -> None:
        self._database.close()
