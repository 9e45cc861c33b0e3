"""Single HTTP requests: paced, retried, and bounded in time and size."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from importlib.metadata import version
from typing import NamedTuple

import aiohttp
from multidict import CIMultiDict, CIMultiDictProxy
from yarl import URL

from dotori.crawl.network import Connections, PrivateAddress, Unreachable
from dotori.crawl.pace import Pace, retry_after
from dotori.crawl.request import CrawlRequest
from dotori.crawl.urls import resolved, site_of

AGENT = "Dotori"
RETRY_SECONDS = (0.25, 1.0)
MAX_REDIRECTS = 10

_REDIRECTS = (301, 302, 303, 307, 308)
_BUSY = (408, 429, 500, 502, 503, 504)


class Reply(NamedTuple):
    status: int
    headers: CIMultiDictProxy[str]
    media_type: str
    charset: str | None
    location: str | None
    """Where a redirect leads."""
    body: bytes
    """Cut one byte past the limit. It is empty if the status or the type is of no use."""


class Fetcher:
    def __init__(self, request: CrawlRequest, connections: Connections) -> None:
        self._connections = connections
        self._timeout = request.timeout
        self._paces: dict[str, Pace] = defaultdict(lambda: Pace(request.concurrency, request.delay))
        self._agent = f"{AGENT}/{version('dotori')} (site search crawler)"
        self._secrets = {name: value.get_secret_value() for name, value in request.headers.items()}
        self._start_sites = {site_of(url) for url in request.urls}
        self._plain_sites = {site_of(url) for url in request.urls if url.startswith("http:")}

    def pace(self, url: str) -> Pace:
        return self._paces[site_of(url)]

    async def get(
        self,
        url: str,
        limit: int,
        conditions: Mapping[str, str] | None = None,
        wanted: Callable[[str], bool] = lambda media_type: True,
    ) -> Reply:
        """Ask until the server is not busy. Redirects are the caller's to check and follow."""
        pace = self.pace(url)
        waits = list(RETRY_SECONDS)
        while True:
            try:
                async with pace.turn(), asyncio.timeout(self._timeout):
                    reply = await self._request(url, limit, conditions or {}, wanted)
            except TimeoutError:
                raise Unreachable(f"no full answer in {self._timeout:g} seconds") from None
            except (aiohttp.ClientError, UnicodeError) as error:
                if not waits or not _may_pass(error):
                    raise Unreachable(_describe(error)) from None
            else:
                if reply.status not in _BUSY:
                    return reply
                if asked := retry_after(reply.headers.get("Retry-After", "")):
                    pace.pause(asked)
                elif reply.status == 429:
                    pace.pause(RETRY_SECONDS[-1])
                if not waits:
                    return reply
            await asyncio.sleep(waits.pop(0))

    async def _request(
        self, url: str, limit: int, conditions: Mapping[str, str], wanted: Callable[[str], bool]
    ) -> Reply:
        headers = CIMultiDict({"User-Agent": self._agent, **conditions})
        # Credentials meant for HTTPS never travel in the clear.
        if site_of(url) in (self._start_sites if url.startswith("https:") else self._plain_sites):
            headers.update(self._secrets)
        async with self._connections.to(url).get(
            URL(url, encoded=True),
            headers=headers,
            allow_redirects=False,
            timeout=aiohttp.ClientTimeout(),
        ) as response:
            media_type = response.content_type if "Content-Type" in response.headers else ""
            body = bytearray()
            if response.status in (200, 203) and wanted(media_type):
                # aiohttp inflates only as fast as this reads, so the limit stops a zip bomb too.
                while chunk := await response.content.read(min(limit + 1 - len(body), 2**18)):
                    body += chunk
            location = response.headers.get("Location") if response.status in _REDIRECTS else None
            return Reply(
                response.status,
                response.headers,
                media_type,
                response.charset,
                resolved(_escaped(location), url) if location else None,
                bytes(body),
            )


def _escaped(location: str) -> str:
    """Servers put raw bytes in Location, in any encoding, and expect the same bytes back."""
    raw = location.encode(errors="surrogateescape")
    return "".join(chr(byte) if byte < 128 else f"%{byte:02X}" for byte in raw)


def _may_pass(error: Exception) -> bool:
    if isinstance(error, aiohttp.ClientConnectorError):
        return not isinstance(error, aiohttp.ClientSSLError) and not isinstance(
            error.os_error, PrivateAddress
        )
    return isinstance(error, aiohttp.ClientConnectionError | aiohttp.ClientPayloadError)


def _describe(error: Exception) -> str:
    match error:
        case aiohttp.ClientConnectorCertificateError():
            return "its TLS certificate is not trusted (SSL_CERT_FILE names your own authority)"
        case aiohttp.ClientSSLError():
            return "no TLS connection (it may speak only http://)"
        case aiohttp.ClientConnectorDNSError() | UnicodeError():
            return "the host name is unknown"
        case aiohttp.ClientConnectorError(errno=int(number)):
            return os.strerror(number).lower()
        case aiohttp.ClientConnectorError():
            return str(error.os_error)
    return "the answer was cut off or malformed"
