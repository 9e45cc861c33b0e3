"""Connections to the database that a sync reads."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from sqlalchemy import Connection, Engine, Executable, Row, create_engine, event, text
from sqlalchemy.exc import DBAPIError, NoSuchModuleError, SQLAlchemyError

from dotori.model.errors import InvalidRequest, MissingDependency, SyncFailed
from dotori.sync.address import Address

ROWS_PER_FETCH = 1_000

_OBJECT_IN_USE = "55006"

# With these, a server that vanishes is noticed within a minute or so, and not after two hours.
_LIBPQ_DEFAULTS = {
    "connect_timeout": "10",
    "keepalives_idle": "30",
    "keepalives_interval": "10",
    "keepalives_count": "3",
    "client_encoding": "utf8",
    "fallback_application_name": "dotori sync",
}


class Unreachable(SyncFailed):
    """No connection could be made, it broke, or a dead process's one still holds the slot."""


class Source:
    """Every failure becomes a `SyncFailed` that holds no password."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self.is_postgres = address.kind == "postgresql"
        self._engine = _engine(address)

    @contextmanager
    def connection(self) -> Iterator[Connection]:
        """One transaction."""
        connected = False
        try:
            with self._engine.begin() as connection:
                connected = True
                yield connection
        except SQLAlchemyError as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            # PostgreSQL goes on to quote the statement, most of which is ours.
            reason = " ".join(str(cause).partition("\nLINE ")[0].split()).rstrip(".")
            is_lost = not connected or getattr(error, "connection_invalidated", False)
            is_busy = getattr(cause, "sqlstate", None) == _OBJECT_IN_USE
            message = f"{self.address}: {self.address.scrubbed(reason)}."
            raise (Unreachable if is_lost or is_busy else SyncFailed)(message) from None

    def ask(self, sql: str, **parameters: Any) -> Sequence[Row[Any]]:
        with self.connection() as connection:
            result = connection.execute(text(sql), parameters)
            return result.all() if result.returns_rows else []

    def stream(self, statement: Executable) -> Iterator[Row[Any]]:
        with ExitStack() as opened:
            connection = opened.enter_context(self.connection())
            rows = connection.execute(statement, execution_options={"yield_per": ROWS_PER_FETCH})
            try:
                yield from opened.enter_context(rows)
            except GeneratorExit:
                # The reader has failed, and has no use for a second error.
                with suppress(SyncFailed):
                    opened.close()

    def close(self) -> None:
        self._engine.dispose()


def verbatim(sql: str) -> str:
    """SQL for `text`, which would otherwise read `:word` as a parameter."""
    return sql.replace(":", r"\:")


def _engine(address: Address) -> Engine:
    url = address.url
    is_psycopg = url.drivername == "postgresql+psycopg"
    if is_psycopg:
        url = url.set(query=_LIBPQ_DEFAULTS | dict(url.query))
    try:
        engine = create_engine(url)
    except NoSuchModuleError:
        raise InvalidRequest(
            f'SQLAlchemy knows no database "{url.drivername}". Check the start of the URL, or '
            "install that dialect."
        ) from None
    except ImportError as error:
        package = "'dotori[sync]'" if is_psycopg else error.name
        raise MissingDependency(
            f"{address} needs its driver. Run: pip install {package}, or name an installed driver "
            "in the URL, as in mysql+pymysql://."
        ) from None
    except (SQLAlchemyError, ValueError, TypeError) as error:
        raise InvalidRequest(f"{address}: {address.scrubbed(str(error))}") from None
    if engine.dialect.is_async:
        raise InvalidRequest(
            f'"{url.drivername}" is asynchronous. Write {address.kind}:// instead.'
        )
    if is_psycopg:
        from dotori.sync.postgres.session import prepare

        event.listen(engine, "connect", lambda connection, _: prepare(connection))
    return engine
