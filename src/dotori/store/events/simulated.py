"""Take simulated traffic out of a collection again."""

from dotori.store.events import writing
from dotori.store.events.requests import RequestLog

_MARK = '{"simulated":true}'


def erase_simulated(log: RequestLog) -> tuple[int, int]:
    """Remove the simulated events and requests, and count each."""
    log.flush()
    with log.events.database.writing() as connection:
        marked = "context IN (SELECT key FROM contexts WHERE name = ?)"
        events = writing.remove(connection, marked, _MARK)
        return events, connection.execute("DELETE FROM requests WHERE simulated = 1").rowcount
