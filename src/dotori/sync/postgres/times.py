"""PostgreSQL has times that Python lacks, such as `infinity` and years BC. They stay text."""

from typing import Any

from psycopg import Connection, DataError, adapters
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader
from psycopg.pq import Format


class _TimeOrText(Loader):
    def __init__(self, oid: int, context: AdaptContext | None = None) -> None:
        super().__init__(oid, context)
        usual = adapters.get_loader(oid, Format.TEXT)
        assert usual is not None
        self._usual = usual(oid, context)

    def load(self, data: Buffer) -> Any:
        try:
            return self._usual.load(data)
        except DataError:
            return bytes(data).decode()


def load_any_time(connection: Connection[Any]) -> None:
    # psycopg reads times with zones, and intervals, in these styles only.
    connection.execute("SET DateStyle TO ISO; SET IntervalStyle TO postgres; SET TimeZone TO UTC")
    connection.commit()
    for name in ("date", "time", "timetz", "timestamp", "timestamptz", "interval"):
        connection.adapters.register_loader(name, _TimeOrText)
