"""Give PostgreSQL's errors a cause and a way out."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from psycopg import errors

from dotori.model.errors import InvalidRequest, StorageError, Unavailable
from dotori.store.cluster import Cluster

BUSY = "Another process is writing. Try again when it is done."

_ADVICE: dict[type[psycopg.Error], str] = {
    errors.LockNotAvailable: BUSY,
    errors.DiskFull: "Check that its disk has free space, and try again.",
    errors.ProgramLimitExceeded: "A name or a path is too long for it.",
    errors.InsufficientPrivilege: "The role needs CREATE on the database, and to own the schema.",
    errors.ReadOnlySqlTransaction: "Name the primary, or add target_session_attrs=read-write.",
    errors.UndefinedTable: "Check that the collection has not been moved or dropped.",
    psycopg.OperationalError: (
        "Check that the server is up and has connections to spare, and that the password is in "
        "PGPASSWORD or ~/.pgpass."
    ),
}


@contextmanager
def explaining(cluster: Cluster) -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        # Later lines may quote the values of a row.
        cause = " ".join(str(error).partition("\n")[0].split()).rstrip(".")
        advice = next((text for kind, text in _ADVICE.items() if isinstance(error, kind)), "")
        failure = Unavailable if _may_pass(error) else StorageError
        raise failure(f"{cluster.store}: {cause}. {advice}".strip()) from error
    except UnicodeEncodeError as error:
        raise InvalidRequest(f"{error.object!r:.60} is not valid Unicode text.") from error


def _may_pass(error: psycopg.Error) -> bool:
    """Whether it is an outage or a failover, after which the same request will work."""
    lasts = isinstance(error, errors.DiskFull | errors.ProgramLimitExceeded)
    return not lasts and isinstance(error, psycopg.OperationalError | errors.ReadOnlySqlTransaction)
