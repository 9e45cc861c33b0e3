"""Tasks and their schedules. Each change of status is one transaction, so any process may ask."""

import time
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from secrets import token_hex
from typing import Any, Literal, TypeVar

import orjson
from pydantic import BaseModel, Field

from dotori.model.errors import LimitExceeded
from dotori.store.database import Database
from dotori.store.sql import Connection, Rows

TASKS_FILE = "tasks.sqlite"

MAX_WAITING = 1_000
MAX_SCHEDULES = 100
KEPT_SECONDS = 7 * 86_400
KEPT_TASKS = 1_000
KEPT_PER_SCHEDULE = 20

MIGRATIONS = [
    [
        """CREATE TABLE tasks (
            number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
            options BLOB NOT NULL, local INTEGER NOT NULL, has_secrets INTEGER NOT NULL,
            schedule TEXT, status TEXT NOT NULL DEFAULT 'queued',
            created_at REAL NOT NULL, started_at REAL, finished_at REAL,
            attempts INTEGER NOT NULL DEFAULT 0, crashes INTEGER NOT NULL DEFAULT 0,
            progress BLOB, error BLOB, result BLOB
        )""",
        "CREATE INDEX tasks_by_status ON tasks (status, number)",
        """CREATE TABLE schedules (
            id TEXT PRIMARY KEY, kind TEXT NOT NULL, options BLOB NOT NULL, local INTEGER NOT NULL,
            has_secrets INTEGER NOT NULL, every REAL NOT NULL, next_at REAL NOT NULL,
            created_at REAL NOT NULL
        )""",
    ]
]

Status = Literal["queued", "running", "cancelling", "succeeded", "failed", "cancelled"]


class Work(BaseModel, frozen=True):
    id: str
    kind: str
    options: dict[str, Any]
    """With any secrets masked."""
    local: bool = Field(default=False, exclude=True)
    """Whether it was asked for on this machine, and so may reach what the machine can."""
    has_secrets: bool = Field(default=False, exclude=True)


class TaskProgress(BaseModel, frozen=True):
    stage: str
    done: int
    total: int | None


class TaskError(BaseModel, frozen=True):
    code: str
    message: str


class Task(Work, frozen=True):
    status: Status
    schedule: str | None
    created_at: datetime
    started_at: datetime | None
    finished_at: datetime | None
    attempts: int
    """How many times it was started. More than one means that it resumed."""
    crashes: int = Field(default=0, exclude=True)
    progress: TaskProgress | None
    error: TaskError | None
    result: Any = None
    """The operation's report. Lists of tasks leave it out."""


class Schedule(Work, frozen=True):
    every: float
    """Seconds."""
    next_at: datetime


Record = TypeVar("Record", bound=Work)

_SUMMARY = ", ".join(name for name in Task.model_fields if name != "result")
_ACTIVE = "status IN ('running', 'cancelling')"
_UNFINISHED = "status IN ('queued', 'running', 'cancelling')"


def new_id() -> str:
    return token_hex(6)


class TaskStore:
    def __init__(self, folder: Path) -> None:
        self._database = Database(folder / TASKS_FILE, MIGRATIONS)

    def add(self, work: Work) -> Task:
        with self._database.writing() as connection:
            if _count(connection, "tasks WHERE status = 'queued'") >= MAX_WAITING:
                raise LimitExceeded(f"{MAX_WAITING:,} tasks are waiting. Wait, or cancel some.")
            return _enqueue(connection, work.id, work, None)

    def get(self, id: str) -> Task | None:
        return next(iter(self._read(Task, "SELECT * FROM tasks WHERE id = ?", id)), None)

    def latest(self, limit: int, offset: int, status: str | None, kind: str | None) -> list[Task]:
        query = f"""SELECT {_SUMMARY} FROM tasks
            WHERE status = coalesce(?, status) AND kind = coalesce(?, kind)
            ORDER BY number DESC LIMIT ? OFFSET ?"""
        return self._read(Task, query, status, kind, limit, offset)

    def active(self) -> list[Task]:
        return self._read(Task, f"SELECT {_SUMMARY} FROM tasks WHERE {_ACTIVE}")

    def start_next(self) -> Task | None:
        first = "SELECT min(number) FROM tasks WHERE status = 'queued'"
        # The runner asks several times a second, which must not take the write lock.
        with self._database.reading() as connection:
            if connection.execute(first).fetchone() == (None,):
                return None
        start = f"""UPDATE tasks SET status = 'running', attempts = attempts + 1,
            started_at = coalesce(started_at, ?) WHERE number = ({first}) RETURNING *"""
        with self._database.writing() as connection:
            return next(iter(_records(Task, connection.execute(start, [time.time()]))), None)

    def advance(self, id: str, progress: TaskProgress) -> None:
        self._write(
            f"UPDATE tasks SET progress = ? WHERE id = ? AND {_ACTIVE}", _json(progress), id
        )

    def finish(self, id: str, result: Any = None, error: TaskError | None = None) -> None:
        self._write(
            f"""UPDATE tasks SET status = ?, result = ?, error = ?, finished_at = ?
            WHERE id = ? AND {_ACTIVE}""",
            *("failed" if error else "succeeded", _json(result), _json(error), time.time(), id),
        )

    def interrupt(self, id: str, crashed: bool) -> None:
        """Its process ended with no outcome. Unless it was cancelled, it keeps its turn."""
        self._write(
            f"""UPDATE tasks
            SET status = CASE status WHEN 'running' THEN 'queued' ELSE 'cancelled' END,
            finished_at = CASE status WHEN 'cancelling' THEN ? END, crashes = crashes + ?
            WHERE id = ? AND {_ACTIVE}""",
            *(time.time(), crashed, id),
        )

    def cancel(self, id: str) -> None:
        self._write(
            f"""UPDATE tasks
            SET status = CASE status WHEN 'queued' THEN 'cancelled' ELSE 'cancelling' END,
            finished_at = CASE status WHEN 'queued' THEN ? END WHERE id = ? AND {_UNFINISHED}""",
            *(time.time(), id),
        )

    def expire(self, now: float) -> None:
        """Each schedule's history is counted apart, so a frequent one cannot crowd others out."""
        self._write(
            f"""DELETE FROM tasks WHERE number IN (SELECT number FROM (
                SELECT number, schedule, finished_at,
                    row_number() OVER (PARTITION BY schedule ORDER BY finished_at DESC) AS place
                FROM tasks WHERE NOT {_UNFINISHED}
            ) AS ended
            WHERE finished_at < ? OR place > CASE WHEN schedule IS NULL THEN ? ELSE ? END)""",
            *(now - KEPT_SECONDS, KEPT_TASKS, KEPT_PER_SCHEDULE),
        )

    def ids_in_use(self) -> set[str]:
        """The tasks and schedules whose files may yet be read."""
        query = f"""SELECT coalesce(schedule, id) FROM tasks WHERE {_UNFINISHED}
            UNION SELECT id FROM schedules"""
        with self._database.reading() as connection:
            return {id for (id,) in connection.execute(query)}

    def add_schedule(self, work: Work, every: float) -> Schedule:
        with self._database.writing() as connection:
            if _count(connection, "schedules") >= MAX_SCHEDULES:
                raise LimitExceeded(f"A collection may have {MAX_SCHEDULES} schedules. Remove one.")
            insert = "INSERT INTO schedules VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?7) RETURNING *"
            values = [work.id, *_columns(work), every, time.time()]
            return _records(Schedule, connection.execute(insert, values))[0]

    def schedules(self) -> list[Schedule]:
        return self._read(Schedule, "SELECT * FROM schedules ORDER BY created_at")

    def remove_schedule(self, id: str) -> Schedule | None:
        with self._database.writing() as connection:
            connection.execute(
                """UPDATE tasks SET status = 'cancelled', finished_at = ?
                WHERE schedule = ? AND status = 'queued'""",
                [time.time(), id],
            )
            removed = connection.execute("DELETE FROM schedules WHERE id = ? RETURNING *", [id])
            return next(iter(_records(Schedule, removed)), None)

    def enqueue_due(self, now: float) -> None:
        """Missed turns make one task, and a turn is passed over while the last is unfinished."""
        with self._database.reading() as connection:
            if not _count(connection, "schedules WHERE next_at <= ?", now):
                return
        move_on = "UPDATE schedules SET next_at = next_at + every * ? WHERE id = ?"
        with self._database.writing() as connection:
            rows = connection.execute("SELECT * FROM schedules WHERE next_at <= ?", [now])
            for due in _records(Schedule, rows):
                missed = max(now - due.next_at.timestamp(), 0) // due.every
                connection.execute(move_on, [1 + missed, due.id])
                if not _count(connection, f"tasks WHERE schedule = ? AND {_UNFINISHED}", due.id):
                    _enqueue(connection, new_id(), due, due.id)

    def close(self) -> None:
        self._database.close()

    def _read(self, record: type[Record], query: str, *parameters: object) -> list[Record]:
        with self._database.reading() as connection:
            return _records(record, connection.execute(query, parameters))

    def _write(self, statement: str, *parameters: object) -> None:
        with self._database.writing() as connection:
            connection.execute(statement, parameters)


def _enqueue(connection: Connection, id: str, work: Work, schedule: str | None) -> Task:
    insert = """INSERT INTO tasks (id, kind, options, local, has_secrets, schedule, created_at)
        VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING *"""
    values = [id, *_columns(work), schedule, time.time()]
    return _records(Task, connection.execute(insert, values))[0]


def _columns(work: Work) -> Iterable[object]:
    return work.kind, _json(work.options), work.local, work.has_secrets


def _count(connection: Connection, rows: str, *parameters: object) -> int:
    count: int = connection.execute(f"SELECT count(*) FROM {rows}", parameters).fetchone()[0]
    return count


def _json(value: Mapping[str, Any] | BaseModel | None) -> bytes:
    return orjson.dumps(value, BaseModel.model_dump, orjson.OPT_SERIALIZE_NUMPY)


def _records(record: type[Record], rows: Rows) -> list[Record]:
    """Every BLOB holds JSON."""
    names = [name for name, *_ in rows.description]
    parsed = ([orjson.loads(cell) if type(cell) is bytes else cell for cell in row] for row in rows)
    return [record.model_validate(dict(zip(names, row, strict=True))) for row in parsed]
