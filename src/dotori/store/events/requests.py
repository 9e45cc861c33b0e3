"""The log of what requests showed. A thread writes it, so that no request waits for the disk."""

import atexit
import logging
import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence

import orjson

from dotori.model.errors import DotoriError
from dotori.model.event_settings import EventSettings
from dotori.model.events import CART, CLICK, PURCHASE
from dotori.model.requests import SearchRequest
from dotori.model.values import SECONDS_PER_DAY
from dotori.store.events.schema import digest_of
from dotori.store.events.shown import Shown, draw, row_of
from dotori.store.events.store import EventStore

FLUSH_SECONDS = 1.0
ERASURE_SECONDS = 600
"""How long an erased user's digest is kept, to refuse requests that were still on their way."""
MAX_WAITING = 100_000
"""While the file is busy or the disk full, older requests than these are dropped."""

log = logging.getLogger("dotori")


class RequestLog:
    def __init__(self, events: EventStore) -> None:
        self.events = events
        self._waiting: deque[Shown] = deque(maxlen=MAX_WAITING)
        self._writing: list[Shown] = []
        self._keep_seconds = 0.0
        self._timer: threading.Timer | None = None
        self._scheduling = threading.Lock()
        self._flushing = threading.Lock()

    def takes(self, request: SearchRequest, settings: EventSettings) -> bool:
        """A sample holds all of a person's searches or none, so that their rewrites stay whole."""
        shows_a_ranking = request.limit > 0 and request.query != ""
        if not (request.log and settings.keep_requests_days and (shows_a_ranking or request.user)):
            return False
        return settings.sample == 1 or draw(request) / 2**64 < settings.sample

    def add(self, shown: Shown, settings: EventSettings) -> None:
        if not settings.keep_requests_days or self.events.is_read_only:
            return
        self._keep_seconds = settings.keep_requests_days * SECONDS_PER_DAY
        if settings.sample < 1 and shown.query is not None and "experiment" not in shown.details:
            shown.details["weight"] = 1 / settings.sample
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
            if waiting := list(self._waiting):
                self._writing = waiting
                for _ in waiting:
                    self._waiting.popleft()
                try:
                    self._write(waiting)
                except DotoriError as error:
                    log.warning("%d requests were not logged: %s", len(waiting), error)
                self._writing = []

    def read(self, user: str | None = None, after: float = 0) -> Iterator[Shown]:
        """The logged requests, or one user's, from oldest to newest."""
        self.flush()
        where = "timestamp > ?1" if user is None else "timestamp > ?1 AND user = ?2"
        select = f"SELECT * FROM requests WHERE {where} ORDER BY timestamp"
        values = [after] if user is None else [after, user]
        with self.events.database.reading() as connection:
            rows = connection.stream(select, values)
            for *plain, items, details, visitor, simulated, features, _ in rows:
                parsed = orjson.loads(items), orjson.loads(details)
                yield Shown._make([*plain, *parsed, visitor, bool(simulated), features])

    def last_asked(self, user: str, query: str) -> float | None:
        """When a user last asked for the first page of a query. This waits for no write."""
        unwritten: list[Shown] = [*reversed(list(self._waiting)), *reversed(self._writing)]
        for shown in unwritten:
            if shown.user == user and shown.query == query and not shown.offset:
                return shown.timestamp
        if not self.events.exists:
            return None
        select = """SELECT max(timestamp) FROM requests
            WHERE "user" = ? AND query = ? AND "offset" = 0"""
        with self.events.database.reading() as connection:
            latest: float | None = connection.execute(select, [user, query]).fetchone()[0]
        return latest

    def queries(self, least_users: int, limit: int = 10_000) -> dict[str, int]:
        """Past queries that found something, with how many users made each; most first."""
        self.flush()
        if not self.events.exists:
            return {}
        select = """SELECT query, count(DISTINCT user) AS users FROM requests
            WHERE user IS NOT NULL AND kind = 'search' AND query != '' AND items != '[]'
            GROUP BY query HAVING count(DISTINCT user) >= ? ORDER BY users DESC, query LIMIT ?"""
        with self.events.database.reading() as connection:
            return dict(connection.execute(select, [least_users, limit]))

    def times_on_trial(self) -> dict[str, int]:
        """How often each item has filled the slot for new items."""
        with self.events.database.reading() as connection:
            return dict(connection.execute("SELECT item, shown FROM trials"))

    def trials_won(self, items: Sequence[str]) -> list[int]:
        """For each item, how many of its showings in that slot led to a click, or to more."""
        count = f"""SELECT count(*) FROM requests WHERE trial = ?1 AND EXISTS (
            SELECT * FROM events JOIN items ON key = item
            WHERE request_id = requests.id AND name = ?1 AND type IN {CLICK, CART, PURCHASE}
        )"""
        with self.events.database.reading() as connection:
            return [connection.execute(count, [item]).fetchone()[0] for item in items]

    def _write(self, requests: list[Shown]) -> None:
        rows = {shown.id: row_of(shown) for shown in requests}
        with self.events.database.writing() as connection:
            if erased := dict(connection.execute("SELECT digest, timestamp FROM erasures")):
                requests = [
                    r for r in requests if r.timestamp > erased.get(digest_of(r.user or ""), 0)
                ]
                forgotten = time.time() - ERASURE_SECONDS
                connection.execute("DELETE FROM erasures WHERE timestamp < ?", [forgotten])
            connection.executemany(
                f"INSERT INTO requests VALUES ({', '.join('?' * 14)}) ON CONFLICT DO NOTHING",
                filter(None, (rows[shown.id] for shown in requests)),
            )
            tried = [[shown.trial] for shown in requests if shown.trial]
            connection.executemany("INSERT INTO trials VALUES (?, 0) ON CONFLICT DO NOTHING", tried)
            connection.executemany("UPDATE trials SET shown = shown + 1 WHERE item = ?", tried)
            expired = time.time() - self._keep_seconds
            connection.execute("DELETE FROM requests WHERE timestamp < ?", [expired])
