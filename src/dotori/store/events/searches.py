"""Logged searches, each with the events that name it."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dotori.model.events import CART, CLICK, PURCHASE
from dotori.model.values import SECONDS_PER_DAY
from dotori.store.events.requests import RequestLog
from dotori.store.events.schema import LOTS

_WITHIN = """kind IN ('search', 'typing') AND timestamp > ? AND timestamp <= ?
    AND simulated BETWEEN ? AND ? AND lot < ?"""
_END_OF_TIME = 1e12


class Period(NamedTuple):
    after: float = 0.0
    before: float = _END_OF_TIME
    simulated: bool | None = None
    """None for both real and simulated searches."""
    lots: int = LOTS
    """Only the people in so many of the lots."""

    @property
    def values(self) -> list[float]:
        marks = (0, 1) if self.simulated is None else (int(self.simulated),) * 2
        return [self.after, min(self.before, _END_OF_TIME), *marks, self.lots]


class Row(NamedTuple):
    """`items` and `details` are still JSON, since most keystrokes are never looked into."""

    id: str
    timestamp: float
    user: str | None
    visitor: str | None
    kind: str
    query: str
    strategy: str
    offset: int
    items: str
    details: str
    simulated: int
    features: bytes | None


class Response(NamedTuple):
    """A click, or what implies one."""

    user: str | None
    item: str
    is_purchase: bool


def thinned(log: RequestLog, period: Period, most: int) -> Period:
    """With as many of the people as made about `most` requests."""
    select = f"SELECT count(*) FROM main.requests WHERE {_WITHIN}"
    with log.events.database.reading() as connection:
        (count,) = connection.execute(select, period.values).fetchone()
    return period._replace(lots=max(LOTS * most // count, 1)) if count > most else period


def latest(log: RequestLog, period: Period, most: int) -> Period:
    """Its end, with `most` requests."""
    select = f"""SELECT timestamp FROM main.requests WHERE {_WITHIN}
        ORDER BY timestamp DESC LIMIT 1 OFFSET ?"""
    with log.events.database.reading() as connection:
        row = connection.execute(select, [*period.values, most - 1]).fetchone()
    # A moment is never split, even if all the requests share it.
    return period._replace(after=math.nextafter(row[0], 0)) if row else period


def rows(log: RequestLog, period: Period, with_features: bool) -> Iterator[Row]:
    """From oldest to newest."""
    select = f"""SELECT id, timestamp, "user", visitor, kind, query, strategy, "offset", items,
        details, simulated, {"features" if with_features else "NULL"}
        FROM requests WHERE {_WITHIN} ORDER BY timestamp"""
    with log.events.database.reading() as connection:
        yield from map(Row._make, connection.stream(select, period.values))


def responses(log: RequestLog, period: Period) -> dict[str, list[Response]]:
    """By request, however late they came."""
    select = f"""SELECT request_id, users.name, items.name, type FROM events
        JOIN requests ON requests.id = request_id JOIN items ON items.key = item
        LEFT JOIN users ON users.key = events."user"
        WHERE request_id IS NOT NULL AND type IN {CLICK, CART, PURCHASE} AND {_WITHIN}"""
    found = defaultdict(list)
    with log.events.database.reading() as connection:
        for id, user, item, type in connection.execute(select, period.values):
            found[id].append(Response(user, item, type == PURCHASE))
    return dict(found)


def daily_counts(log: RequestLog, period: Period, keystroke: float) -> list[tuple[str, float]]:
    """Each searcher once for each of their days, with how many searches they made in it."""
    select = f"""SELECT coalesce("user", visitor) AS searcher,
        sum(CASE kind WHEN 'typing' THEN {keystroke} ELSE 1 END)
        FROM requests WHERE {_WITHIN} AND query != '' AND coalesce("user", visitor) IS NOT NULL
        GROUP BY searcher, CAST(timestamp / {SECONDS_PER_DAY} AS INTEGER)"""
    with log.events.database.reading() as connection:
        return list(connection.execute(select, period.values))
