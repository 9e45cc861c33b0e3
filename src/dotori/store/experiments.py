"""The experiments of a collection. Who saw what is in the request log, so no user is named here."""

from functools import cached_property
from pathlib import Path

from dotori.model.errors import NotFound, did_you_mean
from dotori.model.experiments import Experiment
from dotori.store.database import Database, exists

EXPERIMENTS_FILE = "experiments.sqlite"

MIGRATIONS = [
    # `report` is kept from the stop, since the requests behind it will expire.
    [
        """CREATE TABLE experiments (
            number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, body TEXT NOT NULL, report TEXT
        )"""
    ],
]


class ExperimentStore:
    def __init__(self, folder: Path) -> None:
        self.path = folder / EXPERIMENTS_FILE

    @cached_property
    def _database(self) -> Database:
        return Database(self.path, MIGRATIONS)

    def all(self) -> dict[str, Experiment]:
        """By name, from oldest to newest."""
        if not exists(self.path):
            return {}
        with self._database.reading() as connection:
            rows = connection.execute("SELECT name, body FROM experiments ORDER BY number")
            return {name: Experiment.model_validate_json(body) for name, body in rows}

    def get(self, name: str) -> Experiment:
        experiments, name = self.all(), str(name)
        if name not in experiments:
            raise NotFound(
                f'There is no experiment "{name:.100}".{did_you_mean(name, experiments)}'
            )
        return experiments[name]

    def put(self, experiment: Experiment, report: str | None = None) -> None:
        with self._database.writing() as connection:
            connection.execute(
                """INSERT INTO experiments (name, body, report) VALUES (?1, ?2, ?3)
                ON CONFLICT (name) DO UPDATE
                SET body = ?2, report = coalesce(?3, experiments.report)""",
                [experiment.plan.name, experiment.model_dump_json(), report],
            )

    def report(self, name: str) -> str | None:
        with self._database.reading() as connection:
            select = "SELECT report FROM experiments WHERE name = ?"
            report: str | None = connection.execute(select, [name]).fetchone()[0]
            return report

    def close(self) -> None:
        if "_database" in vars(self):
            self._database.close()
