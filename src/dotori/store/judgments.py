"""Named sets of relevance judgments: for each query's text, the grades of some documents."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from dotori.model.errors import NotFound, did_you_mean
from dotori.store.database import Database
from dotori.store.sql import index_of_names

JUDGMENTS_FILE = "judgments.sqlite"

MIGRATIONS = [
    [
        """CREATE TABLE judgments (
            name TEXT NOT NULL, query LONGTEXT NOT NULL, document LONGTEXT NOT NULL,
            grade INTEGER NOT NULL
        )""",
        index_of_names("judgments_by_query", "judgments", "query"),
    ],
]

Judged = dict[str, dict[str, int]]
Changes = Mapping[str, Mapping[str, int | None] | None]
"""A merge patch: None removes a grade, or all those of a query."""

_ADD = "INSERT INTO judgments VALUES (?, ?, ?, ?)"
_REMOVE_QUERY = "DELETE FROM judgments WHERE name = ? AND query = ?"


class SetSize(NamedTuple):
    name: str
    queries: int
    judgments: int


class JudgmentStore:
    """A set exists for as long as it has a judgment."""

    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / JUDGMENTS_FILE, MIGRATIONS)

    def sets(self) -> list[SetSize]:
        select = """SELECT name, count(DISTINCT query), count(*) FROM judgments
            GROUP BY name ORDER BY name"""
        with self._database.reading() as connection:
            return list(map(SetSize._make, connection.execute(select)))

    def get(self, name: str) -> Judged:
        select = """SELECT query, document, grade FROM judgments WHERE name = ?
            ORDER BY query, grade DESC, document"""
        judged: Judged = {}
        with self._database.reading() as connection:
            for query, document, grade in connection.execute(select, [name]):
                judged.setdefault(query, {})[document] = grade
        if not judged:
            hint = did_you_mean(name, [each.name for each in self.sets()])
            raise NotFound(f'There is no judgment set "{name:.100}".{hint}')
        return judged

    def change(self, name: str, changes: Changes) -> None:
        with self._database.writing() as connection:
            for query, grades in changes.items():
                if grades is None:
                    connection.execute(_REMOVE_QUERY, [name, query])
                for id, grade in (grades or {}).items():
                    connection.execute(f"{_REMOVE_QUERY} AND document = ?", [name, query, id])
                    if grade is not None:
                        connection.execute(_ADD, [name, query, id, grade])

    def delete(self, name: str) -> None:
        self.change(name, dict.fromkeys(self.get(name)))

    def close(self) -> None:
        self._database.close()
