"""Add events that are new, and remove events for good."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.model.events import TYPES, Event
from dotori.store.events.schema import count_ratings, interned
from dotori.store.sql import Connection

RETRY_SECONDS = 3_600

_NEVER = 2**62
_TYPE_CODES = {type: code for code, type in enumerate(TYPES)}


class Batch(NamedTuple):
    events: Sequence[Event]
    fingerprints: NDArray[np.int64]
    """Of a user's events with one fingerprint, only the first is stored."""
    arrived: float
    """The time of the events that have no timestamp."""
    is_live: bool
    """Whether such events happened as they arrived, and not at some unknown time before."""


def insert(connection: Connection, batch: Batch) -> int:
    """Store the events that are not there yet, and count them."""
    items, users, types, times, *numbers, baskets, contexts, requests, ids = zip(
        *batch.events, strict=True
    )
    (latest,) = connection.execute("SELECT sequence FROM state").fetchone()
    user_keys = interned(connection, "users", users)
    rows = zip(
        user_keys,
        batch.fingerprints.tolist(),
        range(latest + 1, latest + 1 + len(items)),
        interned(connection, "items", items),
        [_TYPE_CODES[type] for type in types],
        [round(1_000 * (batch.arrived if time is None else time)) for time in times],
        [0 if time is None and not batch.is_live else 1 for time in times],
        *numbers,
        interned(connection, "baskets", baskets),
        interned(connection, "contexts", contexts),
        requests,
        ids,
        strict=True,
    )
    if batch.is_live:
        _allow_repeats(connection, batch, user_keys)
    # In the index's order, a batch visits each of its pages once, however large it has grown.
    unsorted = list(rows)
    in_order = [
        unsorted[row] for row in np.lexsort((batch.fingerprints, np.array(user_keys))).tolist()
    ]
    added = connection.executemany(
        f"""INSERT INTO events (
            user, fingerprint, sequence, item, type, milliseconds, timed,
            rating, quantity, value, duration, basket, context, request_id, id
        ) VALUES ({",".join("?" * 15)}) ON CONFLICT DO NOTHING""",
        in_order,
    ).rowcount
    if added:
        count_ratings(connection, 1, "sequence > ?", latest)
        connection.execute("UPDATE state SET sequence = sequence + ?", [len(items)])
    return added


def _allow_repeats(connection: Connection, batch: Batch, users: list[int]) -> None:
    """With no timestamp, id or basket, only how soon it comes tells a retry from a repeat.

    If it has no user or request either, it is far more likely to be another guest's.
    """
    now = round(1_000 * batch.arrived)
    vague = [
        (user, fingerprint, now - 1_000 * RETRY_SECONDS if user or event.request_id else _NEVER)
        for event, user, fingerprint in zip(
            batch.events, users, batch.fingerprints.tolist(), strict=True
        )
        if event.timestamp is None and event.id is None and event.basket is None
    ]
    # A change of mind in between also shows a repeat: five stars, then one, then five again.
    connection.executemany(
        f"""UPDATE events SET fingerprint = NULL WHERE user = ?1 AND fingerprint = ?2 AND (
            milliseconds < ?3
            OR user != 0 AND (rating IS NOT NULL OR type = {_TYPE_CODES["dislike"]}) AND EXISTS (
                SELECT * FROM events AS later WHERE later.user = ?1 AND later.item = events.item
                AND later.milliseconds > events.milliseconds
                AND (later.rating IS NOT NULL OR later.type = {_TYPE_CODES["dislike"]})
            )
        )""",
        vague,
    )


def remove(connection: Connection, where: str, value: object) -> int:
    """Delete events, with the users, baskets and contexts that only they named."""
    count_ratings(connection, -1, where, value)
    removed = connection.execute(f"DELETE FROM events WHERE {where}", [value]).rowcount
    if removed:
        connection.execute(
            "DELETE FROM users WHERE NOT EXISTS (SELECT * FROM events WHERE user = key)"
        )
        for column in ("basket", "context"):
            connection.execute(
                f"""DELETE FROM {column}s
                WHERE key IN (SELECT key FROM {column}s EXCEPT SELECT {column} FROM events)"""
            )
        connection.execute("UPDATE state SET revision = revision + 1")
    return removed
