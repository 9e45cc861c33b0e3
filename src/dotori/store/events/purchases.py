"""Purchases that a search may have led to, though they do not name it."""

from collections.abc import Iterator

from dotori.model.events import PURCHASE
from dotori.store.events.requests import RequestLog


def loose_purchases(log: RequestLog, after: float) -> Iterator[tuple[str, str, float]]:
    """The user, item and time of purchases that name no request, by users who have clicked."""
    select = f"""SELECT users.name, items.name, milliseconds / 1000.0 FROM events
        JOIN users ON users.key = events."user" JOIN items ON items.key = item
        WHERE events."user" IN (SELECT "user" FROM events WHERE request_id IS NOT NULL)
        AND type = {PURCHASE} AND request_id IS NULL AND timed = 1 AND milliseconds >= ?"""
    with log.events.database.reading() as connection:
        yield from connection.stream(select, [int(1_000 * after)])
