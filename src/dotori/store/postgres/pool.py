"""A process's connections to one server. All its collections and stores share them."""

import atexit
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from dotori.store.postgres.dialect import translated
from dotori.store.postgres.values import ADAPTERS
from dotori.store.sql import BUSY_SECONDS, Rows

KEPT_CONNECTIONS = 6
PATIENCE_SECONDS = 0.1
"""After this a thread opens one more, since it may be waiting for one that it holds itself."""

ROWS_PER_FETCH = 100 if psycopg.capabilities.has_stream_chunked() else 1

# A machine that is cut off learns of it in 15 s, and the server frees its locks after 25 s.
_CLIENT = {
    "application_name": "dotori",
    "connect_timeout": 10,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 5,
    "tcp_user_timeout": 15_000,
}
# A table that was small when a statement was planned may grow large within one transaction.
_SESSION = f"""
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 3; SET tcp_keepalives_count = 5;
    SET idle_session_timeout = 0; SET lock_timeout = '{BUSY_SECONDS}s';
    SET default_transaction_isolation = 'read committed';
    SET client_encoding = 'UTF8'; SET enable_seqscan = off; SET jit = off;
    SELECT set_config('synchronous_commit', 'on', false)
    WHERE current_setting('synchronous_commit') = 'off'"""


class PostgresConnection:
    is_postgres = True

    def __init__(self, url: str) -> None:
        options: dict[str, Any] = {**_CLIENT, **conninfo_to_dict(url)}
        self.raw = psycopg.connect(
            autocommit=True, context=ADAPTERS, cursor_factory=psycopg.RawCursor, **options
        )
        self.raw.execute(_SESSION)
        self._schema = ""

    def use(self, schema: str) -> None:
        if schema != self._schema:
            self.raw.execute("SELECT set_config('search_path', $1, false)", [schema])
            self._schema = schema

    def execute(self, statement: str, values: Sequence[Any] = (), /) -> Rows:
        return self.raw.execute(translated(statement), values, binary=True)

    def executemany(self, statement: str, rows: Iterable[Sequence[Any]], /) -> Rows:
        cursor = self.raw.cursor()
        cursor.executemany(translated(statement), rows)
        return cursor

    def stream(self, query: str, values: Sequence[Any] = (), /) -> Iterator[Any]:
        cursor = self.raw.cursor(binary=True)
        yield from cursor.stream(translated(query), values, size=ROWS_PER_FETCH)

    @property
    def is_alive(self) -> bool:
        """Costs no round trip. A server that hung up has left a last message, and then an end."""
        try:
            self.raw.pgconn.consume_input()
            self.raw.pgconn.consume_input()
        except psycopg.OperationalError:
            return False
        return True


class Pool:
    def __init__(self, url: str) -> None:
        self._url = url
        self._idle: list[PostgresConnection] = []
        self._turns = threading.Semaphore(KEPT_CONNECTIONS)
        atexit.register(self._close)

    @contextmanager
    def lending(self) -> Iterator[PostgresConnection]:
        has_turn = self._turns.acquire(timeout=PATIENCE_SECONDS)
        try:
            connection = self.take()
            try:
                yield connection
            finally:
                self.give_back(connection)
        finally:
            if has_turn:
                self._turns.release()

    def take(self) -> PostgresConnection:
        with suppress(IndexError):
            while not (connection := self._idle.pop()).is_alive:
                connection.raw.close()
            return connection
        return PostgresConnection(self._url)

    def give_back(self, connection: PostgresConnection) -> None:
        is_clean = connection.raw.pgconn.transaction_status == TransactionStatus.IDLE
        if is_clean and len(self._idle) < KEPT_CONNECTIONS:
            self._idle.append(connection)
        else:
            connection.raw.close()

    def _close(self) -> None:
        while self._idle:
            self._idle.pop().raw.close()


pool_of = cache(Pool)
