"""Read stored events: as arrays for the models, and as the objects that were tracked."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from dotori.model.events import TYPES, Event
from dotori.store.sql import Connection

# By the name in `EventArrays`: what to select, and the type of its array.
_COLUMNS: dict[str, tuple[str, type[np.generic]]] = {
    "users": ("user", np.int32),
    "items": ("item", np.int32),
    "types": ("type", np.int8),
    "times": ("milliseconds", np.float64),
    "timed": ("timed", np.bool_),
    "ratings": ("coalesce(CAST(rating AS TEXT), 'null')", np.float32),
    "quantities": ("coalesce(quantity, 1)", np.float32),
    "baskets": ("basket", np.int32),
    "contexts": ("context", np.int32),
}
_SELECTED = ", ".join(f"{column} AS {name}" for name, (column, _) in _COLUMNS.items())
_AS_LISTS = ", ".join(f"group_concat({name})" for name in _COLUMNS)


def columns(connection: Connection, where: str, *values: object) -> dict[str, NDArray[Any]]:
    """Each column is read as one JSON array, which is several times as fast as row by row."""
    # SQLite ignores the order of a subquery that has no limit.
    rows = f"SELECT {_SELECTED} FROM numbers_of_events WHERE {where}"
    rows += f" ORDER BY sequence LIMIT {2**62}"
    lists = connection.execute(f"SELECT {_AS_LISTS} FROM ({rows}) AS e", values).fetchone()
    arrays = {
        name: np.array(orjson.loads(f"[{items or ''}]"), kind)
        for (name, (_, kind)), items in zip(_COLUMNS.items(), lists, strict=True)
    }
    return arrays | {"times": arrays["times"] / 1_000}


def objects(connection: Connection, where: str, *values: object) -> Iterator[dict[str, Any]]:
    """In the order that they came, each with the fields that `track` takes."""
    select = f"""
        SELECT items.name, users.name, type,
            CASE timed WHEN 1 THEN CAST(milliseconds AS REAL) / 1000 END,
            rating, quantity, value, duration, baskets.name, contexts.name, request_id, id
        FROM events
        LEFT JOIN items ON items.key = item LEFT JOIN users ON users.key = user
        LEFT JOIN baskets ON baskets.key = basket LEFT JOIN contexts ON contexts.key = context
        WHERE {where} ORDER BY sequence"""
    for row in connection.stream(select, values):
        event = {name: v for name, v in zip(Event._fields, row, strict=True) if v is not None}
        event["type"] = TYPES[event["type"]]
        if "context" in event:
            event["context"] = orjson.loads(event["context"])
        yield event
