"""The stores' tables and locks in PostgreSQL. Only a collection on a cluster imports this."""

from dotori.model.errors import MissingDependency

try:
    import psycopg  # noqa: F401
except ImportError:
    raise MissingDependency(
        "A collection on a cluster needs psycopg. Run: pip install 'dotori[cluster]'"
    ) from None

from dotori.store.postgres.locks import AdvisoryLock
from dotori.store.postgres.schema import PostgresDatabase, Schema

__all__ = ["AdvisoryLock", "PostgresDatabase", "Schema"]
