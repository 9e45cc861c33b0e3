"""The log of what requests showed. A thread writes it, so that no request waits for the disk."""

import atexit
import logging
import threading
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, NamedTuple

import orjson

from dotori.model.errors import DotoriError
from dotori.model.event_settings import EventSettings
from dotori.model.events import CART, CLICK, PURCHASE
from dotori.model.values import SECONDS_PER_DAY
from dotori.store.events.schema import digest_of
from dotori.store.events.store import EventStore

FLUSH_SECONDS = 1.0
ERASURE_SECONDS = 600
"""How long an erased user's digest is kept, to refuse requests that were still on their way."""
MAX_WAITING = 100_000
"""While the file is busy or the disk full, older requests than these are dropped."""

log = logging.getLogger("dotori")


class Shown(NamedTuple):
    """One request and its hits. Events join to it by `id`, which they give as `request_id`."""

    id: str
    timestamp: float
    user: str | None
    kind: str
    """Which operation it was, such as `search` or `recommend`."""
    query: str | None
    strategy: str
    offset: int
    trial: str | None
    """The item in the slot for new items."""
    items: Sequence[str]
    details: Mapping[str, Any]
    """Whatever else learning from it takes, such as its context and the bandit's probabilities."""


class RequestLog:
    def __init__(self, events: EventStore) -> None:
        self._events = events
        self._waiting: deque[Shown] = deque(maxlen=MAX_WAITING)
        self._keep_seconds = 0.0
        self._timer: threading.Timer | None = None
        self._scheduling = threading.Lock()
        self._flushing = threading.Lock()

    def add(self, shown: Shown, settings: EventSettings) -> None:
        if not settings.keep_requests_days:
            return
        self._keep_seconds = settings.keep_requests_days * SECONDS_PER_DAY
        self._waiting.append(shown)
        with self._scheduling:
            if self._timer is None:
                self._timer = threading.Timer(FLUSH_SECONDS, self.flush)
                self._timer.daemon = True
                self._timer.start()
                atexit.register(self.flush)

    def flush(self) -> None:
        """Write what is waiting. Losing a little of the log must not fail whoever called."""
        with self._flushing:
            with self._scheduling:
                if timer := self._timer:
                    self._timer = None
                    timer.cancel()
                    atexit.unregister(self.flush)
            if waiting := [self._waiting.popleft() for _ in range(len(self._waiting))]:
                try:
                    self._write(waiting)
                except DotoriError as error:
                    log.warning("%d requests were not logged: %s", len(waiting), error)

    def read(self, user: str | None = None, after: float = 0) -> Iterator[Shown]:
        """The logged requests, or one user's, from oldest to newest."""
        self.flush()
        where = "timestamp > ?1" if user is None else "timestamp > ?1 AND user = ?2"
        select = f"SELECT * FROM requests WHERE {where} ORDER BY timestamp"
        values = [after] if user is None else [after, user]
        with (
            self._events.database.reading() as connection,
            closing(connection.execute(select, values)) as rows,
        ):
            for *plain, items, details in rows:
                yield Shown._make([*plain, orjson.loads(items), orjson.loads(details)])

    def queries(self, least_users: int, limit: int = 10_000) -> dict[str, int]:
        """Past queries that found something, with how many users made each; most first."""
        self.flush()
        if not self._events.path.exists():
            return {}
        select = """SELECT query, count(DISTINCT user) AS users FROM requests
            WHERE kind = 'search' AND query != '' AND items != '[]'
            GROUP BY query HAVING users >= ? ORDER BY users DESC, query LIMIT ?"""
        with self._events.database.reading() as connection:
            return dict(connection.execute(select, [least_users, limit]))

    def times_on_trial(self) -> dict[str, int]:
        """How often each item has filled the slot for new items."""
        with self._events.database.reading() as connection:
            return dict(connection.execute("SELECT item, shown FROM trials"))

    def trials_won(self, items: Sequence[str]) -> list[int]:
        """For each item, how many of its showings in that slot led to a click, or to more."""
        count = f"""SELECT count(*) FROM requests WHERE trial = ?1 AND EXISTS (
            SELECT * FROM events JOIN items ON key = item
            WHERE request_id = requests.id AND name = ?1 AND type IN {CLICK, CART, PURCHASE}
        )"""
        with self._events.database.reading() as connection:
            return [connection.execute(count, [item]).fetchone()[0] for item in items]

    def _write(self, requests: list[Shown]) -> None:
        with self._events.database.writing() as connection:
            if erased := dict(connection.execute("SELECT digest, timestamp FROM erasures")):
                requests = [
                    r for r in requests if r.timestamp > erased.get(digest_of(r.user or ""), 0)
                ]
                forgotten = time.time() - ERASURE_SECONDS
                connection.execute("DELETE FROM erasures WHERE timestamp < ?", [forgotten])
            connection.executemany(
                "INSERT OR IGNORE INTO requests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                filter(None, map(_row, requests)),
            )
            connection.executemany(
                "INSERT INTO trials VALUES (?, 1) ON CONFLICT DO UPDATE SET shown = shown + 1",
                ([shown.trial] for shown in requests if shown.trial),
            )
            expired = time.time() - self._keep_seconds
            connection.execute("DELETE FROM requests WHERE timestamp < ?", [expired])


def _row(shown: Shown) -> tuple[object, ...] | None:
    """None if its text is not valid Unicode, which must not cost the others their place."""
    try:
        orjson.dumps([shown.user, shown.query])
        return *shown[:-2], orjson.dumps(shown.items).decode(), orjson.dumps(shown.details).decode()
    except orjson.JSONEncodeError:
        return None
