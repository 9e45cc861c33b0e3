"""What an experiment showed, and what people did while it ran."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import orjson

from dotori.model.events import CART, CLICK, PURCHASE, RETURN
from dotori.store.events.store import EventStore

_EXPERIMENT = "json_extract(details, '$.experiment')"


class Exposure(NamedTuple):
    user: str
    timestamp: float
    offset: int
    items: list[str]
    clicked: list[str]
    milliseconds: float
    arm: str | None
    """None if the list was interleaved."""
    teams: list[int | None] | None
    """If it was, the number of the arm that a click on each item counts for."""


class Deed(NamedTuple):
    """A purchase, a return, or an event with a duration."""

    user: str
    timestamp: float
    is_from_exposure: bool
    type: int
    value: float
    duration: float | None


def exposures(events: EventStore, name: str, start: float, end: float) -> Iterator[Exposure]:
    """From oldest to newest."""
    select = f"""
        SELECT requests.id, requests.user, timestamp, offset, requests.items, details, name
        FROM requests LEFT JOIN events ON request_id = requests.id
            AND type IN {CLICK, CART, PURCHASE} AND milliseconds <= 1000 * ?3
        LEFT JOIN items ON key = item
        WHERE timestamp BETWEEN ?2 AND ?3 AND {_EXPERIMENT} = ?1
        ORDER BY timestamp, requests.id, sequence"""
    with events.database.reading() as connection:
        rows = connection.stream(select, [name, start, end])
        for (_, user, timestamp, offset, items, details), joined in groupby(rows, lambda r: r[:-1]):
            noted, clicked = orjson.loads(details), [row[-1] for row in joined if row[-1]]
            shown = user, timestamp, offset, orjson.loads(items), clicked
            yield Exposure(*shown, noted["milliseconds"], noted.get("arm"), noted.get("teams"))


def count_exposures(events: EventStore, name: str, start: float, end: float) -> int:
    select = f"""SELECT count(*) FROM requests
        WHERE timestamp BETWEEN ?2 AND ?3 AND {_EXPERIMENT} = ?1"""
    with events.database.reading() as connection:
        return int(connection.execute(select, [name, start, end]).fetchone()[0])


def deeds(events: EventStore, name: str, start: float, end: float) -> Iterator[Deed]:
    """From oldest to newest. One that names a request is its user's, even if sent as a guest's."""
    select = f"""
        SELECT coalesce(requests.user, users.name), CAST(milliseconds AS REAL) / 1000,
            coalesce({_EXPERIMENT} = ?1, FALSE), type, coalesce(value, 0), duration
        FROM events
        LEFT JOIN users ON users.key = events.user LEFT JOIN requests ON requests.id = request_id
        WHERE (type IN {PURCHASE, RETURN} OR duration IS NOT NULL) AND milliseconds <= 1000 * ?3
        AND (timed = 1 AND milliseconds >= 1000 * ?2 OR {_EXPERIMENT} = ?1)
        AND coalesce(requests.user, users.name) IS NOT NULL ORDER BY milliseconds"""
    with events.database.reading() as connection:
        yield from map(Deed._make, connection.stream(select, [name, start, end]))
