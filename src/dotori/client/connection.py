"""Requests to one collection's routes."""

from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from os import PathLike, fspath
from typing import Any
from urllib.parse import quote

import httpx2
import orjson
from pydantic import BaseModel, SecretStr

from dotori.client.errors import error_of, refusal_in
from dotori.model.errors import InvalidRequest

CONNECT_SECONDS = 10
MAX_SECONDS = 10**9
IDLE_SECONDS = 2
"""Less than the server keeps a connection, so that it never closes one that is being reused."""

_EXAMPLE = "http://localhost:8000/collections/shop"


class Connection:
    """Threads may share it."""

    def __init__(self, url: str, key: str | None, timeout: float | None) -> None:
        self.url = _address(url)
        if key is not None and not (isinstance(key, str) and _fits_a_header(key := key.strip())):
            raise InvalidRequest("That is not a key. Pass the text that dotori keys create shows.")
        if not (
            timeout is None or (isinstance(timeout, int | float) and 0 < timeout <= MAX_SECONDS)
        ):
            raise InvalidRequest("timeout is a number of seconds above 0, or None for no limit.")
        self._http = httpx2.Client(
            headers={"Authorization": f"Bearer {key}"} if key else {},
            timeout=httpx2.Timeout(timeout, connect=CONNECT_SECONDS),
            limits=httpx2.Limits(keepalive_expiry=IDLE_SECONDS),
        )
        if "/collections/" not in self.url:
            try:
                self.url += self._only_collection()
            except BaseException:
                self.close()
                raise

    def call(self, method: str, route: str, body: Any = None, **options: Any) -> Any:
        """Send `body` as JSON, and give the reply's. `options` are those of httpx."""
        with self.streaming(method, route, body, **options) as reply:
            try:
                return orjson.loads(reply.read())
            except orjson.JSONDecodeError:
                raise refusal_in(reply) from None

    def lines(self, method: str, route: str, body: Any = None, **options: Any) -> Iterator[Any]:
        """The values of a reply in JSON Lines, as they arrive."""
        with self.streaming(method, route, body, **options) as reply:
            unfinished = bytearray()
            for chunk in reply.iter_bytes():
                unfinished += chunk
                if b"\n" in chunk:
                    *lines, unfinished = unfinished.split(b"\n")
                    yield from map(orjson.loads, lines)

    @contextmanager
    def streaming(
        self, method: str, route: str, body: Any = None, **options: Any
    ) -> Iterator[httpx2.Response]:
        if self._http.is_closed:
            raise InvalidRequest(f"The connection to {self.url} is closed. Connect again.")
        if body is not None:
            options["content"] = as_json(body)
            options["headers"] = {"Content-Type": "application/json", **options.get("headers", {})}
        try:
            with self._http.stream(method, self.url + route, **options) as reply:
                if not reply.is_success:
                    raise refusal_in(reply)
                yield reply
        except httpx2.InvalidURL as error:
            raise InvalidRequest(f"The request cannot be put in a URL ({error}).") from None
        except httpx2.HTTPError as error:
            cause = str(error).rstrip(".") or type(error).__name__
            message = f"{self.url} did not answer ({cause}). Check the URL, and that it is served."
            raise error_of("unavailable", message) from error

    def close(self) -> None:
        self._http.close()

    def _only_collection(self) -> str:
        names = [each["name"] for each in self.call("GET", "/collections")["collections"]]
        if len(names) != 1:
            listing = f" Choose from: {', '.join(names)}." if names else ""
            raise InvalidRequest(f"Name the collection: {self.url}/collections/NAME.{listing}")
        return f"/collections/{segment(names[0])}"


def segment(name: object) -> str:
    """Part of a path. Dots are escaped too, or an id such as ".." would lead elsewhere."""
    return quote(str(name), safe="", errors="replace").replace(".", "%2E")


def as_json(value: Any) -> bytes:
    try:
        return orjson.dumps(value, _plain, orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS)
    except orjson.JSONEncodeError as error:
        raise InvalidRequest(f"The request cannot be written as JSON ({error}).") from None


def _plain(value: object) -> object:
    match value:
        case BaseModel():
            # The server tells a default from a value that was given, as the library does.
            return {name: part for name, part in value if name in value.model_fields_set}
        case SecretStr():
            return value.get_secret_value()
        case PathLike():
            return fspath(value)
        case Mapping():
            return dict(value)
        case tuple() | Set():
            return list(value)
    raise TypeError


def _address(url: str) -> str:
    try:
        parsed = httpx2.URL(url)
    except (httpx2.InvalidURL, TypeError):
        parsed = httpx2.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise InvalidRequest(f"Give a URL such as {_EXAMPLE}. For a folder, call dotori.open.")
    server, mark, rest = str(parsed).rstrip("/").rpartition("/collections/")
    if parsed.userinfo or parsed.query or parsed.fragment or (mark and "/" in rest):
        raise InvalidRequest(f"End the URL with the collection, as in {_EXAMPLE}, and pass key=.")
    return server + mark + rest


def _fits_a_header(text: str) -> bool:
    return text.isascii() and text.isprintable()
