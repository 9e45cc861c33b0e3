"""What an experiment showed, and what people did while it ran."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import orjson

from dotori.model.events import CART, CLICK, PURCHASE, RETURN
from dotori.store.events.store import EventStore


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
        SELECT user, timestamp, offset, items, details, (
            SELECT json_group_array(name) FROM events JOIN items ON key = item
            WHERE request_id = requests.id AND type IN {CLICK, CART, PURCHASE}
            AND milliseconds <= 1000 * ?3
        ) FROM requests
        WHERE timestamp BETWEEN ?2 AND ?3 AND json_extract(details, '$.experiment') = ?1
        ORDER BY timestamp"""
    with (
        events.database.reading() as connection,
        closing(connection.execute(select, [name, start, end])) as rows,
    ):
        for user, timestamp, offset, items, details, clicked in rows:
            noted = orjson.loads(details)
            shown = user, timestamp, offset, orjson.loads(items), orjson.loads(clicked)
            yield Exposure(*shown, noted["milliseconds"], noted.get("arm"), noted.get("teams"))


def deeds(events: EventStore, name: str, start: float, end: float) -> Iterator[Deed]:
    """An event that names a request belongs to its user, even if it was sent as a guest's."""
    select = f"""
        SELECT coalesce(requests.user, users.name) AS who, milliseconds / 1000.0,
            json_extract(details, '$.experiment') IS ?1 AS is_from_exposure,
            type, coalesce(value, 0), duration
        FROM events
        LEFT JOIN users ON users.key = events.user LEFT JOIN requests ON requests.id = request_id
        WHERE (type IN {PURCHASE, RETURN} OR duration IS NOT NULL) AND milliseconds <= 1000 * ?3
        AND (timed AND milliseconds >= 1000 * ?2 OR request_id IS NOT NULL AND is_from_exposure)
        AND who IS NOT NULL"""
    with (
        events.database.reading() as connection,
        closing(connection.execute(select, [name, start, end])) as rows,
    ):
        yield from map(Deed._make, rows)
