"""The store of events."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from dotori.model.event_arrays import EventArrays, RatingScale
from dotori.model.event_settings import EventSettings
from dotori.store.database import Database, exists, is_read_only
from dotori.store.events import reading, writing
from dotori.store.events.schema import EVENTS_FILE, MIGRATIONS, digest_of, key_of, names_of
from dotori.store.sql import Connection, upsert

EVENTS_PER_READ = 200_000

_OUTSIDE = -1
_OF_USER = "user = (SELECT key FROM users WHERE name = ?)"


class Version(NamedTuple):
    sequence: int
    """The number of the latest event. Numbers rise, with gaps, and are never used again."""
    revision: int
    """Rises whenever events are erased or expire."""


class EventStore:
    """Events name items by id, since they may come before their documents. Arrays have keys."""

    def __init__(self, folder: Path, keys_of: Callable[[Sequence[str]], dict[str, int]]) -> None:
        self.path = folder / EVENTS_FILE
        self.is_read_only = is_read_only(folder)
        self._keys_of = keys_of
        self._document_keys = np.empty(0, np.int32)
        self._scale: tuple[Version, RatingScale] | None = None

    @cached_property
    def database(self) -> Database:
        """Opened on first use, so that a collection that is only searched has no such file."""
        return Database(self.path, MIGRATIONS)

    @property
    def exists(self) -> bool:
        return "database" in vars(self) or exists(self.path)

    def add(self, batch: writing.Batch) -> int:
        """Store, in one transaction, the events that are not duplicates, and count them."""
        with self.database.writing() as connection:
            return writing.insert(connection, batch)

    def version(self) -> Version:
        with self.database.reading() as connection:
            return _version(connection)

    def established(self) -> int | None:
        """The last document's key when events began. Later documents are new items."""
        with self.database.reading() as connection:
            key: int | None = connection.execute("SELECT established FROM state").fetchone()[0]
            return key

    def establish(self, key: int) -> None:
        with self.database.writing() as connection:
            connection.execute("UPDATE state SET established = coalesce(established, ?)", [key])

    def __len__(self) -> int:
        with self.database.reading() as connection:
            return int(connection.execute("SELECT count(*) FROM main.events").fetchone()[0])

    def arrays(
        self, settings: EventSettings, after: int = 0, through: int | None = None
    ) -> EventArrays:
        """The events between two sequence numbers, but for those outside the catalogue."""
        last = self.version().sequence if through is None else through
        between = "sequence > ? AND sequence <= ?"
        with self.database.reading() as connection:
            parts = [
                reading.columns(connection, between, start, min(start + EVENTS_PER_READ, last))
                for start in range(after, max(last, after + 1), EVENTS_PER_READ)
            ]
            joined = {name: np.concatenate([p.pop(name) for p in parts]) for name in list(parts[0])}
            return self._resolved(connection, joined, settings)

    def history(self, user: str | None, settings: EventSettings) -> EventArrays:
        with self.database.reading() as connection:
            return self._resolved(connection, reading.columns(connection, _OF_USER, user), settings)

    def latest(self, user: str, settings: EventSettings, most: int, before: float) -> EventArrays:
        """The end of a user's history, as it was before some time."""
        where = f"""sequence IN (
            SELECT sequence FROM main.events WHERE {_OF_USER} AND milliseconds < ?
            ORDER BY milliseconds DESC, sequence DESC LIMIT {most})"""
        with self.database.reading() as connection:
            columns = reading.columns(connection, where, user, int(min(1_000 * before, 2**62)))
            return self._resolved(connection, columns, settings)

    def users(self) -> dict[int, str]:
        """The id of each user's key."""
        with self.database.reading() as connection:
            return dict(connection.execute("SELECT key, name FROM users ORDER BY key"))

    def user_key(self, user: str) -> int | None:
        with self.database.reading() as connection:
            return key_of(connection, "users", user)

    def export(self, user: str | None = None) -> Iterator[dict[str, Any]]:
        """All events, or one user's, as `track` takes them."""
        if not self.exists:
            return
        which = ["TRUE"] if user is None else [_OF_USER, user]
        with self.database.reading() as connection:
            yield from reading.objects(connection, *which)

    def erase(self, user: str) -> tuple[int, int]:
        """Remove a user's events and requests from the disk, and count each."""
        with self.database.writing() as connection:
            connection.execute("PRAGMA secure_delete = ON")
            events = writing.remove(connection, _OF_USER, user)
            requests = connection.execute("DELETE FROM requests WHERE user = ?", [user]).rowcount
            erasure = digest_of(user), time.time()
            connection.execute(upsert("erasures", "digest", "timestamp"), erasure)
        with self.database.reading() as connection:
            connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        return events, requests

    def expire(self, settings: EventSettings) -> int:
        """Delete the events that are older than the settings allow, and count them."""
        if settings.keep_days is None:
            return 0
        with self.database.writing() as connection:
            return writing.remove(connection, "milliseconds < ?", 1_000 * settings.oldest_kept())

    def close(self) -> None:
        if "database" in vars(self):
            self.database.close()

    def _resolved(
        self,
        connection: Connection,
        columns: dict[str, NDArray[Any]],
        settings: EventSettings,
    ) -> EventArrays:
        columns["items"] = self._as_document_keys(connection, columns["items"])
        times = columns["times"]
        kept = np.flatnonzero((columns["items"] != _OUTSIDE) & (times >= settings.oldest_kept()))
        order = kept[np.argsort(times[kept], kind="stable")]
        ordered = {name: columns.pop(name)[order] for name in list(columns)}
        contexts = ordered["contexts"]
        used = np.unique(contexts).tolist() if contexts.any() else []
        names = names_of(connection, "contexts", used) if used else {}
        return EventArrays(
            **ordered,
            context_values={key: orjson.loads(text) for key, text in names.items()},
            weight_by_type=settings.weight_by_type,
            scale=RatingScale(*settings.rating_scale or self._detected_scale(connection)),
        )

    def _as_document_keys(
        self, connection: Connection, items: NDArray[np.int32]
    ) -> NDArray[np.int32]:
        """A document's key is permanent, so only items that had none are looked up again."""
        known = self._document_keys
        if (lacking := items.max(initial=0) + 1 - len(known)) > 0:
            known = self._document_keys = np.append(known, np.full(lacking, _OUTSIDE, np.int32))
        if len(unknown := items[known[items] == _OUTSIDE]):
            ids = names_of(connection, "items", np.unique(unknown).tolist())
            keys = self._keys_of(list(ids.values()))
            known[list(ids)] = [keys.get(id, _OUTSIDE) for id in ids.values()]
        return known[items]

    def _detected_scale(self, connection: Connection) -> RatingScale:
        version = _version(connection)
        if self._scale is None or self._scale[0] != version:
            counts = connection.execute("SELECT rating, count FROM ratings WHERE count > 0")
            self._scale = version, RatingScale.detected(dict(counts))
        return self._scale[1]


def _version(connection: Connection) -> Version:
    return Version(*connection.execute("SELECT sequence, revision FROM state").fetchone())
