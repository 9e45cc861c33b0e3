"""A lock across machines. The server frees it when its holder's connection ends."""

import threading
from contextlib import AbstractContextManager, ExitStack, suppress
from typing import Any

import psycopg
from filelock import Timeout
from xxhash import xxh3_64_intdigest

from dotori.store.cluster import Cluster
from dotori.store.postgres.failures import explaining
from dotori.store.postgres.pool import PostgresConnection, pool_of


class AdvisoryLock:
    """Implements `Lock`."""

    def __init__(self, cluster: Cluster, name: str) -> None:
        self._cluster = cluster
        self._name = name
        self._key = xxh3_64_intdigest(f"{cluster.schema_name} {name}".encode()) - 2**63
        self._pool = pool_of(cluster.store)
        # Threads wait here, so that they do not each hold a connection to wait with.
        self._turn = threading.RLock()
        self._depth = 0
        self._connection: PostgresConnection | None = None

    @property
    def is_locked(self) -> bool:
        return (connection := self._connection) is not None and connection.is_alive

    def acquire(self, *, blocking: bool = True) -> AbstractContextManager[Any]:
        if not self._turn.acquire(blocking):
            raise Timeout(self._name)
        try:
            if not self._depth:
                self._connection = self._holding_connection(blocking)
        except BaseException:
            self._turn.release()
            raise
        self._depth += 1
        held = ExitStack()
        held.callback(self.release)
        return held

    def release(self) -> None:
        if not self._depth:
            return
        self._depth -= 1
        try:
            if not self._depth and (connection := self._connection):
                self._connection = None
                # If the connection is lost, so is the lock.
                with suppress(psycopg.OperationalError):
                    connection.execute("SELECT pg_advisory_unlock_all()")
                self._pool.give_back(connection)
        finally:
            self._turn.release()

    def __enter__(self) -> None:
        self.acquire()

    def __exit__(self, *exception: object) -> None:
        self.release()

    def _holding_connection(self, blocking: bool) -> PostgresConnection:
        with explaining(self._cluster):
            connection = self._pool.take()
            try:
                is_taken = self._wait(connection) if blocking else self._try(connection)
            except BaseException:
                # It may have been granted at the last moment.
                connection.raw.close()
                raise
        if not is_taken:
            self._pool.give_back(connection)
            raise Timeout(self._name)
        return connection

    def _try(self, connection: PostgresConnection) -> bool:
        return bool(connection.execute("SELECT pg_try_advisory_lock(?)", [self._key]).fetchone()[0])

    def _wait(self, connection: PostgresConnection) -> bool:
        while True:
            with suppress(psycopg.errors.LockNotAvailable):
                connection.execute("SELECT pg_advisory_lock(?)", [self._key])
                return True
