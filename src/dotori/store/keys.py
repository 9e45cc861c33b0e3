"""Who may reach a collection over HTTP: its keys, and whether its search page is published."""

import hashlib
import secrets
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from dotori.model.access import Grant, Key, KeyRequest, NewKey
from dotori.model.errors import NotFound, StorageError
from dotori.store.database import Database, exists
from dotori.store.sql import upsert

ACCESS_FILE = "access.sqlite"

MIGRATIONS = [
    [
        """CREATE TABLE keys (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, digest TEXT NOT NULL UNIQUE,
            signing_secret TEXT, body TEXT NOT NULL
        )""",
        "CREATE TABLE access (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
    ]
]

_SET_FACT = upsert("access", "name", "value")

# Every request reads the table, so a revocation holds at once. Only the parsing is remembered.
_parsed_key = lru_cache(1_024)(Key.model_validate_json)
_parsed_grant = lru_cache(64)(Grant.model_validate_json)


def new_secret(kind: str) -> str:
    return f"dotori_{kind}_{secrets.token_hex(24)}"


def digest_of(secret: str) -> str:
    """A key has 192 random bits, so a slow hash would add nothing."""
    return hashlib.sha256(secret.encode()).hexdigest()


class KeyStore:
    def __init__(self, folder: Path) -> None:
        path = folder / ACCESS_FILE
        try:
            # Closing a file drops this process's locks on it, so an existing one is left alone.
            if not exists(path):
                path.touch(0o600)
        except OSError as error:
            raise StorageError(f"{path} cannot be written: {error.strerror}.") from error
        self._database = Database(path, MIGRATIONS)

    def create(self, request: KeyRequest) -> NewKey:
        now = datetime.now(UTC).isoformat(timespec="seconds")
        key = Key(**dict(request), id=secrets.token_hex(6), created_at=now)
        secret = new_secret("public" if key.public else "secret")
        signing_secret = new_secret("signing") if key.public else None
        row = key.id, digest_of(secret), signing_secret, key.model_dump_json()
        self._change("INSERT INTO keys (id, digest, signing_secret, body) VALUES (?,?,?,?)", *row)
        return NewKey(**dict(key), key=secret, signing_secret=signing_secret)

    def revoke(self, id: str) -> None:
        if not self._change("DELETE FROM keys WHERE id = ?", id):
            raise NotFound(f'No key has the id "{id:.60}". List the keys to see their ids.')

    def keys(self) -> list[Key]:
        rows = self._rows("SELECT body FROM keys ORDER BY number")
        return [_parsed_key(body) for (body,) in rows]

    def find(self, digest: str) -> Key | None:
        rows = self._rows("SELECT body FROM keys WHERE digest = ?", digest)
        return _parsed_key(rows[0][0]) if rows else None

    def signer(self, id: str) -> tuple[Key, str] | None:
        """A public key, with the secret that signs its user tokens."""
        lookup = "SELECT body, signing_secret FROM keys WHERE id = ? AND signing_secret != ''"
        rows = self._rows(lookup, id)
        return (_parsed_key(rows[0][0]), rows[0][1]) if rows else None

    def publication(self) -> Grant | None:
        """What a request with no key may do."""
        body = self._fact("publication")
        return _parsed_grant(body) if body else None

    def publish(self, grant: Grant) -> None:
        self._change(_SET_FACT, "publication", grant.model_dump_json())

    def unpublish(self) -> None:
        self._change("DELETE FROM access WHERE name = 'publication'")

    def admin_digest(self) -> str | None:
        return self._fact("admin")

    def set_admin_digest(self, digest: str) -> None:
        self._change(_SET_FACT, "admin", digest)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _fact(self, name: str) -> str | None:
        rows = self._rows("SELECT value FROM access WHERE name = ?", name)
        return rows[0][0] if rows else None

    def _rows(self, query: str, *parameters: str) -> list[Any]:
        with self._database.reading() as connection:
            return connection.execute(query, parameters).fetchall()

    def _change(self, statement: str, *parameters: str | None) -> int:
        with self._database.writing() as connection:
            return connection.execute(statement, parameters).rowcount
