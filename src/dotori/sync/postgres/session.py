"""Have psycopg read every value, and in the same way whatever the server's settings."""

from typing import Any

from psycopg import Connection, DataError, adapters
from psycopg.abc import AdaptContext, Buffer
from psycopg.adapt import Loader
from psycopg.pq import Format
from psycopg.types import TypeInfo


class _TimeOrText(Loader):
    """Python lacks some of PostgreSQL's times, such as `infinity` and years BC."""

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


def prepare(connection: Connection[Any]) -> None:
    # psycopg reads times with zones, and intervals, in these styles only.
    connection.execute("SET DateStyle TO ISO; SET IntervalStyle TO postgres; SET TimeZone TO UTC")
    for name in ("date", "time", "timetz", "timestamp", "timestamptz", "interval"):
        connection.adapters.register_loader(name, _TimeOrText)
    # An array of a type that psycopg has not heard of would come as one string.
    words = "SELECT typname, oid, typarray FROM pg_type WHERE typtype = 'e' OR typname = 'citext'"
    for name, oid, array_oid in connection.execute(words):
        TypeInfo(name, oid, array_oid).register(connection)
    connection.commit()
