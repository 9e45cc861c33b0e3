"""A database's URL, and what may be shown of it."""

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from dotori.model.errors import InvalidRequest, NotFound

_PLACE_OPTIONS = ("host", "port", "dbname", "service")
_SECRET_OPTION = re.compile(r"pass|pwd|secret|token|key|odbc_connect", re.IGNORECASE)


class Address:
    """`str` gives the kind of database and its place, with no user or password."""

    def __init__(self, url: str | URL) -> None:
        self.url = _parsed(url)
        self.kind = self.url.get_backend_name()

    def scrubbed(self, message: str) -> str:
        """A driver's message without the URL's secrets."""
        options = self.url.normalized_query
        secrets = [
            value for name in options if _SECRET_OPTION.search(name) for value in options[name]
        ]
        for secret in filter(None, [self.url.password, *secrets]):
            message = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", message)
        return message

    def __str__(self) -> str:
        url = self.url
        options = {name: url.query[name] for name in _PLACE_OPTIONS if name in url.query}
        if self.kind == "sqlite":
            return f"sqlite:///{url.database}"
        return str(URL.create(self.kind, None, None, url.host, url.port, url.database, options))


def _parsed(given: str | URL) -> URL:
    # No message repeats the URL: in a malformed one, the password could be anywhere.
    try:
        url = make_url(given)
    except (ArgumentError, ValueError):
        raise InvalidRequest(
            "The database's URL cannot be read. Write it as in sqlite:///shop.db or "
            "postgresql://user:password@host/shop."
        ) from None
    if isinstance(given, str) and url.password and "@" in given.split(":", 2)[2].partition("@")[2]:
        raise InvalidRequest(
            'The database\'s URL has a second "@". In a password, write it as %40.'
        )
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and "uri" not in url.query:
        return url.set(database=str(_existing_file(url.database or "")))
    return url


def _existing_file(name: str) -> Path:
    """SQLite would create a missing file, and the same name must mean one file from any folder."""
    path = Path(name).expanduser().resolve()
    if not path.is_file():
        raise NotFound(
            f"There is no SQLite file {path}. A relative path follows three slashes, as in "
            "sqlite:///shop.db, and an absolute one four."
        )
    return path
