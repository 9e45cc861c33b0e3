"""Talk to whichever of Solr's nodes answers."""

import os
import random
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import httpx2
import orjson

from dotori.model.errors import LimitExceeded, StorageError, Unavailable

Reply = dict[str, Any]

READ_PATIENCE = 5.0
WRITE_PATIENCE = 120.0
"""Seconds of trying again. A shard takes no writes until it has elected a new leader."""
LOGIN_VARIABLE = "DOTORI_SOLR_LOGIN"

_CONNECT_SECONDS = 2.0
_SHORTEST_WAIT_SECONDS = 30.0
_SHUNNED_SECONDS = 10.0


class Refused(StorageError):
    """Solr has answered, and would give the same answer again."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


def attempts(patience: float) -> Iterator[None]:
    """Yield at once, and then after growing pauses until the time is up."""
    deadline, pause = time.monotonic() + patience, 0.05
    yield
    while time.monotonic() + pause < deadline:
        time.sleep(pause)
        pause = min(2 * pause, 2.0)
        yield


class Client:
    def __init__(self, urls: Sequence[str]) -> None:
        self._failed_at = {url.rstrip("/"): -_SHUNNED_SECONDS for url in urls}
        user, _, password = os.environ.get(LOGIN_VARIABLE, "").partition(":")
        self._http = httpx2.Client(
            auth=(user, password) if user else None,
            # With a transport of its own, a client takes no proxy from the environment.
            transport=httpx2.HTTPTransport(verify=any(u.startswith("https:") for u in urls)),
        )

    def post(
        self,
        path: str,
        parameters: Mapping[str, Any],
        body: bytes | None = None,
        patience: float = READ_PATIENCE,
    ) -> Reply:
        """Every request is safe to repeat, so one that fails goes to the next node."""
        timeout = httpx2.Timeout(max(patience, _SHORTEST_WAIT_SECONDS), connect=_CONNECT_SECONDS)
        request: dict[str, Any] = {"data": parameters}
        if body is not None:
            kind = "json" if path.endswith("/update") else "octet-stream"
            headers = {"Content-Type": f"application/{kind}"}
            request = {"params": parameters, "content": body, "headers": headers}
        causes = {}
        for _ in attempts(patience):
            for url in self._soundest_first():
                try:
                    return _reply(url, self._http.post(f"{url}/{path}", timeout=timeout, **request))
                except (httpx2.TransportError, _NodeFailed) as error:
                    self._failed_at[url] = time.monotonic()
                    causes[url] = str(error) or type(error).__name__
        cause = "; ".join(f"{url}: {text}" for url, text in sorted(causes.items()))
        raise Unavailable(f"Solr is not answering ({cause}). Check its nodes, and try again.")

    def close(self) -> None:
        self._http.close()

    def _soundest_first(self) -> list[str]:
        """In random order, which spreads the load."""
        forgiven = time.monotonic() - _SHUNNED_SECONDS
        urls = random.sample(list(self._failed_at), len(self._failed_at))
        return sorted(urls, key=lambda url: max(self._failed_at[url], forgiven))


class _NodeFailed(Exception):
    pass


def _reply(url: str, response: httpx2.Response) -> Reply:
    status = response.status_code
    try:
        reply: Reply = orjson.loads(response.content)
    except orjson.JSONDecodeError:
        reply = {}
    if status == 200 and "responseHeader" in reply:
        if reply["responseHeader"].get("zkConnected") is False:
            raise _NodeFailed("it has lost ZooKeeper, so its copies may be out of date")
        return reply
    message = str(reply.get("error", {}).get("msg") or response.reason_phrase)
    if re.search(rb"TooMany(Nested)?Clauses", response.content):
        raise LimitExceeded(
            "The query or filter has more parts than Solr allows. Shorten it, or start Solr "
            "with a higher -Dsolr.max.booleanClauses."
        )
    if status >= 500 or status in (408, 429):
        raise _NodeFailed(message[:300])
    if status in (401, 403):
        raise Refused(f"{url} refuses the login. Set {LOGIN_VARIABLE} to USER:PASSWORD.", status)
    if not reply:
        raise Refused(f"{url} does not answer as Solr does. Its address ends in /solr.", status)
    raise Refused(f"Solr has refused a request: {message[:300]}", status)
