"""The tables of events.sqlite, and the keys that stand for names in them."""

from collections.abc import Iterable
from typing import Literal

from xxhash import xxh3_64_hexdigest

from dotori.store.sql import Connection, among, index_of_names

EVENTS_FILE = "events.sqlite"
LOTS = 1_024

NameTable = Literal["users", "items", "baskets", "contexts"]

MIGRATIONS = [
    [
        # `sequence` is the last number given out. `revision` counts changes to stored events.
        # Documents with keys above `established` came after the first events, and so are new.
        "CREATE TABLE state (sequence INTEGER, revision INTEGER, established INTEGER)",
        "INSERT INTO state VALUES (0, 0, NULL)",
        *(
            f"""CREATE TABLE {table} (
                key INTEGER PRIMARY KEY AUTOINCREMENT, name LONGTEXT NOT NULL UNIQUE
            )"""
            for table in ("users", "items", "baskets", "contexts")
        ),
        """CREATE TABLE events (
            sequence INTEGER PRIMARY KEY, user INTEGER NOT NULL, fingerprint INTEGER,
            item INTEGER NOT NULL, type INTEGER NOT NULL,
            milliseconds INTEGER NOT NULL, timed INTEGER NOT NULL,
            rating NUMERIC, quantity NUMERIC, value NUMERIC, duration NUMERIC,
            basket INTEGER NOT NULL, context INTEGER NOT NULL, request_id TEXT, id TEXT
        )""",
        # One index both finds a user's history and refuses duplicates.
        "CREATE UNIQUE INDEX events_by_user ON events (user, fingerprint)",
        index_of_names("events_by_request", "events", "request_id"),
        "CREATE TABLE ratings (rating REAL PRIMARY KEY, count INTEGER NOT NULL)",
        # All of a person's requests have one lot, so a long log can be read in part.
        """CREATE TABLE requests (
            id TEXT NOT NULL UNIQUE, timestamp REAL NOT NULL, user TEXT,
            kind TEXT NOT NULL, query TEXT, strategy TEXT NOT NULL, offset INTEGER NOT NULL,
            trial TEXT, items TEXT NOT NULL, details TEXT NOT NULL,
            visitor TEXT, simulated INTEGER NOT NULL, features BLOB, lot INTEGER NOT NULL
        )""",
        index_of_names("requests_by_user", "requests", "user"),
        "CREATE INDEX requests_by_time ON requests (timestamp, lot, simulated, kind)",
        index_of_names("requests_by_trial", "requests", "trial"),
        "CREATE TABLE trials (item LONGTEXT NOT NULL UNIQUE, shown INTEGER NOT NULL)",
        # Another process may still hold requests of a user who has just been erased.
        "CREATE TABLE erasures (digest TEXT PRIMARY KEY, timestamp REAL NOT NULL)",
    ]
]


def digest_of(user: str) -> str:
    return xxh3_64_hexdigest(user.encode(errors="replace"))


def key_of(connection: Connection, table: NameTable, name: str) -> int | None:
    row = connection.execute(f"SELECT key FROM {table} WHERE name = ?", [name]).fetchone()
    return row[0] if row else None


def interned(connection: Connection, table: NameTable, names: Iterable[str | None]) -> list[int]:
    """The key of each name, which a new name is given here. None has 0."""
    names = list(names)
    distinct = list(filter(None, dict.fromkeys(names)))
    lookup = f"SELECT name, key FROM {table} WHERE name IN"
    keys = dict(among(connection, lookup, distinct))
    if new := [name for name in distinct if name not in keys]:
        connection.executemany(f"INSERT INTO {table} (name) VALUES (?)", zip(new))
        keys.update(among(connection, lookup, new))
    return [keys.get(name, 0) for name in names]


def names_of(connection: Connection, table: NameTable, keys: list[int]) -> dict[int, str]:
    lookup = f"SELECT t.key, name FROM json_each(?) JOIN {table} AS t ON t.key = value"
    return dict(connection.execute(lookup, [str(keys)]))


def count_ratings(connection: Connection, sign: int, where: str, *values: object) -> None:
    """Add some events to the tally that tells the rating scale, or with -1 take them from it."""
    connection.execute(
        f"""INSERT INTO ratings SELECT round(rating, 1), {sign} * count(*) FROM events
        WHERE rating IS NOT NULL AND {where} GROUP BY 1
        ON CONFLICT (rating) DO UPDATE SET count = ratings.count + excluded.count""",
        values,
    )
