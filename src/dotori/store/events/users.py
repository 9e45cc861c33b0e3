"""Who has been active lately."""

from typing import NamedTuple

from dotori.store.events.store import EventStore

RECENT_EVENTS = 10_000


class ActiveUser(NamedTuple):
    user: str
    events: int
    """How many of the recent events are theirs."""
    last_seen: float


def active_users(events: EventStore, limit: int) -> list[ActiveUser]:
    """The users of the events that were stored last, from the latest back."""
    select = """
        SELECT name, count(*), max(milliseconds) / 1000.0 FROM (
            SELECT "user" AS who, milliseconds FROM events ORDER BY sequence DESC LIMIT ?
        ) AS recent JOIN users ON key = who
        GROUP BY name ORDER BY 3 DESC, name LIMIT ?"""
    with events.database.reading() as connection:
        return list(map(ActiveUser._make, connection.execute(select, [RECENT_EVENTS, limit])))
