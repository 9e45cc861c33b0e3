"""Move documents in bulk. Each database is fast in a way of its own."""

from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from dotori.model.documents import Encoded
from dotori.store.sql import Connection

ROWS_PER_STATEMENT = 2_000

_GIVEN = "unnest(?1::text[], ?2::bytea[]) WITH ORDINALITY AS given (id, body, place)"


def latest_sequence(connection: Connection) -> int:
    return connection.execute("SELECT max(sequence) FROM documents").fetchone()[0] or 0


def write(connection: Connection, documents: Sequence[Encoded]) -> int:
    """Add or replace documents, and count those that changed."""
    written = 0
    for start in range(0, len(documents), ROWS_PER_STATEMENT):
        rows = documents[start : start + ROWS_PER_STATEMENT]
        if connection.is_postgres:
            written += sum(_write_arrays(connection, run) for run in _without_repeats(rows))
        else:
            written += _write_values(connection, rows)
    return written


def read(connection: Connection, columns: list[str], rows: str, *values: int) -> list[list[Any]]:
    """Columns of numbers or of JSON. One array for each is several times as fast as row by row."""
    joined = (f"CAST(group_concat(coalesce({column}, 'null')) AS BLOB)" for column in columns)
    if connection.is_postgres:
        as_bytes = (c if c == "body" else f"{c}::text::bytea" for c in columns)
        joined = (f"string_agg(coalesce({column}, 'null'), ',')" for column in as_bytes)
    query = f"SELECT {', '.join(joined)} FROM ({rows}) AS batch"
    found = connection.execute(query, values).fetchone()
    return [orjson.loads(b"[%b]" % (items or b"")) for items in found]


def _write_values(connection: Connection, rows: Sequence[Encoded]) -> int:
    """One statement carries them all, so SQLite works without the GIL."""
    first = latest_sequence(connection) + 1
    values: list[object] = [None] * (3 * len(rows))
    values[0::3], values[1::3] = zip(*rows, strict=True)
    values[2::3] = range(first, first + len(rows))
    return connection.execute(
        f"""INSERT INTO documents (id, body, sequence)
        VALUES {",".join(["(?,?,?)"] * len(rows))}
        ON CONFLICT (id) DO UPDATE SET body = excluded.body, sequence = excluded.sequence
        WHERE body IS NOT excluded.body""",
        values,
    ).rowcount


def _write_arrays(connection: Connection, rows: Sequence[Encoded]) -> int:
    """Keys index arrays, so they are given out here: PostgreSQL's own counters leave gaps."""
    ids, bodies = map(list, zip(*rows, strict=True))
    count: int = connection.execute(
        f"""WITH found AS MATERIALIZED (
            SELECT *, (SELECT key FROM documents WHERE documents.id = given.id) FROM {_GIVEN}
        ), replaced AS (
            UPDATE documents SET body = found.body, sequence = ?3 + place FROM found
            WHERE documents.key = found.key AND documents.body IS DISTINCT FROM found.body
            RETURNING 1
        ), added AS (
            INSERT INTO documents (key, id, sequence, body)
            SELECT (SELECT coalesce(max(key), 0) FROM documents)
                + row_number() OVER (ORDER BY place), id, ?3 + place, body
            FROM found WHERE key IS NULL RETURNING 1
        ) SELECT (SELECT count(*) FROM replaced) + (SELECT count(*) FROM added)""",
        [ids, bodies, latest_sequence(connection)],
    ).fetchone()[0]
    return count


def _without_repeats(rows: Sequence[Encoded]) -> Iterator[list[Encoded]]:
    """PostgreSQL lets a statement change each row only once."""
    run: dict[str, Encoded] = {}
    for row in rows:
        if row[0] in run:
            yield list(run.values())
            run = {}
        run[row[0]] = row
    yield list(run.values())
