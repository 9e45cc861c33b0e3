"""The addresses that a crawl's leader hands to its helpers, and what came of them.

Only a cluster has these tables. They hold nothing that an interrupted crawl needs.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

from dotori.store.database import Database

MIGRATIONS = [
    [
        "CREATE TABLE helpers (id TEXT PRIMARY KEY, crawl TEXT NOT NULL, beats INTEGER NOT NULL)",
        """CREATE TABLE visits (
            helper TEXT, url TEXT, depth INTEGER NOT NULL, outcome BLOB, PRIMARY KEY (helper, url)
        )""",
    ]
]

Order = tuple[str, str, int]
"""A helper, an address and its depth."""


class Visits:
    def __init__(self, folder: Path, crawl: str) -> None:
        self._database = Database(folder / "visits", MIGRATIONS)
        self._crawl = crawl

    def clear(self) -> None:
        """Helpers that are alive sign up again with their next beat."""
        with self._database.writing() as connection:
            connection.execute("DELETE FROM visits")
            connection.execute("DELETE FROM helpers")

    def beats(self) -> dict[str, int]:
        """A count for each helper, which changes for as long as it is alive."""
        with self._database.reading() as connection:
            query = "SELECT id, beats FROM helpers WHERE crawl = ?"
            return dict(connection.execute(query, [self._crawl]))

    def exchange(self, orders: Sequence[Order]) -> list[tuple[str, str, bytes]]:
        """Hand out addresses, and take the outcomes that are ready, each by helper and address."""
        with self._database.writing() as connection:
            insert = "INSERT INTO visits VALUES (?, ?, ?) ON CONFLICT DO NOTHING"
            connection.executemany(insert, orders)
            take = "DELETE FROM visits WHERE outcome IS NOT NULL RETURNING helper, url, outcome"
            return connection.execute(take).fetchall()

    def orders(self, helper: str) -> dict[str, int]:
        """The addresses that a helper has yet to answer for, with their depths."""
        with self._database.reading() as connection:
            query = "SELECT url, depth FROM visits WHERE helper = ? AND outcome IS NULL"
            return dict(connection.execute(query, [helper]))

    def beat(self, helper: str, outcomes: Mapping[str, bytes]) -> None:
        with self._database.writing() as connection:
            connection.execute(
                """INSERT INTO helpers VALUES (?, ?, 0)
                ON CONFLICT (id) DO UPDATE SET beats = helpers.beats + 1""",
                [helper, self._crawl],
            )
            connection.executemany(
                "UPDATE visits SET outcome = ? WHERE helper = ? AND url = ?",
                [(outcome, helper, url) for url, outcome in outcomes.items()],
            )
