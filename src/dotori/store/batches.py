"""Move documents in bulk. Each database is fast in a way of its own."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import orjson

from dotori.model.documents import Document, Encoded
from dotori.model.protocols import Changes
from dotori.store.checksums import DamagedRow, checksum_of, is_intact
from dotori.store.fresh import Ends
from dotori.store.sql import Connection

ROWS_PER_STATEMENT = 2_000

TOMBSTONE = b"null"
"""What stands for a deleted document's body, as in its checksum."""

_GIVEN = """unnest(?1::text[], ?2::bytea[], ?4::bigint[])
    WITH ORDINALITY AS given (id, body, checksum, place)"""
_OR_REPLACE = """ON CONFLICT (id) DO UPDATE
    SET body = excluded.body, sequence = excluded.sequence, checksum = excluded.checksum
    WHERE body IS NOT excluded.body"""


def latest_sequence(connection: Connection) -> int:
    return connection.execute("SELECT max(sequence) FROM documents").fetchone()[0] or 0


def ends(connection: Connection) -> Ends:
    greatest = "SELECT (SELECT max(sequence) FROM documents), (SELECT max(key) FROM documents)"
    return Ends._make(number or 0 for number in connection.execute(greatest).fetchone())


def write(connection: Connection, documents: Sequence[Encoded]) -> int:
    """Add or replace documents, and count those that changed."""
    written, all_new = 0, True
    for start in range(0, len(documents), ROWS_PER_STATEMENT):
        rows = documents[start : start + ROWS_PER_STATEMENT]
        if connection.is_postgres:
            written += sum(_write_arrays(connection, run) for run in _without_repeats(rows))
            continue
        insert, values = _insertion(connection, rows)
        # An upsert first copies every page that it will change, so it waits until it is needed.
        added = connection.execute(f"INSERT OR IGNORE {insert}", values).rowcount if all_new else 0
        written, all_new = written + added, added == len(rows)
        if not all_new:
            written += connection.execute(f"INSERT {insert} {_OR_REPLACE}", values).rowcount
    return written


def checked(id: str | None, sequence: int, checksum: int, body: bytes | None) -> Document | None:
    """The document of a row, or None for a tombstone."""
    if not is_intact(body := body or TOMBSTONE, sequence, checksum):
        named = f'The document "{id}"' if id else "A replaced document"
        raise DamagedRow(named, "delete that document and add it again")
    document: Document | None = orjson.loads(body)
    return document


def read_changes(connection: Connection, rows: str, *values: int) -> Changes:
    size = f"coalesce(length(body), {len(TOMBSTONE)})"
    columns = ["key", "sequence", "checksum", size, "body"]
    *numbers, joined = _joined(connection, columns, rows, *values)
    keys, sequences, checksums, sizes = map(orjson.loads, numbers)
    starts = list(accumulate((size + 1 for size in sizes), initial=1))
    bodies = [joined[start : start + size] for start, size in zip(starts, sizes, strict=False)]
    if list(map(checksum_of, bodies, sequences)) != checksums:
        # Only now are the ids read, to name the document.
        named = f"SELECT id, sequence, checksum, body FROM ({rows}) AS batch"
        for row in connection.execute(named, values):
            checked(*row)
        raise DamagedRow("A document")
    return Changes(keys, sequences, orjson.loads(joined))


def read(connection: Connection, columns: list[str], rows: str, *values: int) -> list[list[Any]]:
    return list(map(orjson.loads, _joined(connection, columns, rows, *values)))


def _joined(connection: Connection, columns: list[str], rows: str, *values: int) -> list[bytes]:
    """Each column as one JSON array, which is several times as fast as row by row."""
    joined = (f"CAST(group_concat(coalesce({column}, 'null')) AS BLOB)" for column in columns)
    if connection.is_postgres:
        as_bytes = (c if c == "body" else f"{c}::text::bytea" for c in columns)
        joined = (f"string_agg(coalesce({column}, 'null'), ',')" for column in as_bytes)
    query = f"SELECT {', '.join(joined)} FROM ({rows}) AS batch"
    found = connection.execute(query, values).fetchone()
    return [b"[%b]" % (items or b"") for items in found]


def _insertion(connection: Connection, rows: Sequence[Encoded]) -> tuple[str, list[object]]:
    """One statement carries them all, so SQLite works without the GIL."""
    first = latest_sequence(connection) + 1
    bodies, sequences = [body for _, body in rows], range(first, first + len(rows))
    values: list[object] = [None] * (4 * len(rows))
    values[0::4], values[1::4], values[2::4] = [id for id, _ in rows], bodies, sequences
    values[3::4] = map(checksum_of, bodies, sequences)
    marks = ",".join(["(?,?,?,?)"] * len(rows))
    return f"INTO documents (id, body, sequence, checksum) VALUES {marks}", values


def _write_arrays(connection: Connection, rows: Sequence[Encoded]) -> int:
    """Keys index arrays, so they are given out here: PostgreSQL's own counters leave gaps."""
    ids, bodies = map(list, zip(*rows, strict=True))
    latest = latest_sequence(connection)
    checksums = list(map(checksum_of, bodies, range(latest + 1, latest + 1 + len(rows))))
    count: int = connection.execute(
        f"""WITH found AS MATERIALIZED (
            SELECT *, (SELECT key FROM documents WHERE documents.id = given.id) FROM {_GIVEN}
        ), replaced AS (
            UPDATE documents
            SET body = found.body, sequence = ?3 + place, checksum = found.checksum FROM found
            WHERE documents.key = found.key AND documents.body IS DISTINCT FROM found.body
            RETURNING 1
        ), added AS (
            INSERT INTO documents (key, id, sequence, checksum, body)
            SELECT (SELECT coalesce(max(key), 0) FROM documents)
                + row_number() OVER (ORDER BY place), id, ?3 + place, checksum, body
            FROM found WHERE key IS NULL RETURNING 1
        ) SELECT (SELECT count(*) FROM replaced) + (SELECT count(*) FROM added)""",
        [ids, bodies, latest, checksums],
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
