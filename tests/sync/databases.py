"""A source database of either kind, as a test writes to it."""

from contextlib import closing
from time import monotonic, sleep

from sqlalchemy import NullPool, create_engine, text

PRODUCTS = "CREATE TABLE products (id integer PRIMARY KEY, title text, version integer)"


class Database:
    def __init__(self, url):
        self.url = url
        self.engine = create_engine(url, poolclass=NullPool)
        self.is_postgres = url.startswith("postgresql")

    def run(self, *statements, **values):
        """One transaction. Returns the last statement's rows."""
        with self.engine.begin() as connection:
            for statement in statements:
                result = connection.execute(text(statement), values)
            return result.all() if result.returns_rows else None

    def open_transaction(self, statement):
        connection = self.engine.connect()
        connection.execute(text(statement))
        return closing(connection)

    def documents(self, table="products"):
        """What the collection should hold, for a table of numbers and text."""
        rows = [row._asdict() for row in self.run(f"SELECT * FROM {table}")]
        return {
            str(row["id"]): {name: value for name, value in row.items() if value is not None}
            | {"id": str(row["id"])}
            for row in rows
        }

    def slots(self):
        mine = "SELECT slot_name FROM pg_replication_slots WHERE database = current_database()"
        return [name for (name,) in self.run(mine)]


def documents(collection):
    return {document["id"]: document for document in collection}


def counts(report):
    return report.added, report.changed, report.removed


def wait_for(condition, seconds=120):
    deadline = monotonic() + seconds
    while not condition():
        assert monotonic() < deadline
        sleep(0.02)
