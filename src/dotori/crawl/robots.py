"""robots.txt by RFC 9309, and the X-Robots-Tag header."""

import asyncio
import logging
import re
import time
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import quote_from_bytes

from protego import Protego

from dotori.crawl.fetching import AGENT, MAX_REDIRECTS, Fetcher
from dotori.crawl.logins import leads_to_login
from dotori.crawl.network import Unreachable
from dotori.crawl.urls import origin_of

MAX_BYTES = 512 * 2**10
MAX_INVITATIONS = 50
RULES_SECONDS = 24 * 3600
FAILURE_SECONDS = 60
SLOW_SECONDS = 5

_ASCII = bytes(range(128))
_ALLOWED_PATH = re.compile(r"^[ \t]*allow[ \t]*:[ \t]*(/[^\s#*$]*)", re.IGNORECASE | re.MULTILINE)
_WITH_VALUES = ("max-", "unavailable_after")

logger = logging.getLogger(__name__)


class Rules:
    """What one robots.txt says to one crawler."""

    def __init__(self, content: bytes, agent: str = AGENT) -> None:
        if len(content) > MAX_BYTES:
            # Half a rule would match more than the whole one.
            content = content[: content.rfind(b"\n", 0, MAX_BYTES) + 1]
        # Paths are compared as octets, so escaping them serves every encoding.
        text = quote_from_bytes(content.lstrip(BOM_UTF8), safe=_ASCII)
        self._parsed = Protego.parse(text)
        self._agent = agent
        self.delay = self._parsed.crawl_delay(agent) or 0.0
        self.sitemaps = list(self._parsed.sitemaps)
        paths = _ALLOWED_PATH.findall(text.replace("\r", "\n"))[:MAX_INVITATIONS]
        self.invited: list[str] = list(filter(self.allows, paths))
        """The paths that Allow lines name: ways into a site whose start page is disallowed."""

    def allows(self, url: str) -> bool:
        return self._parsed.can_fetch(url, self._agent)


class Robots:
    """The rules of each origin, fetched when they are first needed."""

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._locks: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._known: dict[str, tuple[float, Rules | str]] = {}

    async def rules(self, url: str) -> Rules:
        """Raises `Unreachable` while the file is, as nothing may be fetched then."""
        origin = origin_of(url)
        async with self._locks[origin]:
            if origin not in self._known or self._known[origin][0] < time.monotonic():
                try:
                    rules = await self._fetch(f"{origin}/robots.txt")
                    self._known[origin] = time.monotonic() + RULES_SECONDS, rules
                    self._slow_down(url, rules.delay)
                except Unreachable as reason:
                    self._known[origin] = time.monotonic() + FAILURE_SECONDS, str(reason)
        _, known = self._known[origin]
        if isinstance(known, str):
            raise Unreachable(known)
        return known

    async def _fetch(self, url: str) -> Rules:
        for redirects in range(MAX_REDIRECTS):
            try:
                reply = await self._fetcher.get(url, MAX_BYTES)
            except Unreachable as reason:
                detour = f"robots.txt redirects to {origin_of(url)}: " if redirects else ""
                raise Unreachable(f"{detour}{reason}") from None
            if reply.status >= 500 or reply.status == 429:
                raise Unreachable(f"robots.txt answers HTTP {reply.status}, which forbids crawling")
            if not reply.location or leads_to_login(url, reply.location):
                return Rules(reply.body)
            url = reply.location
        return Rules(b"")

    def _slow_down(self, url: str, delay: float) -> None:
        pace = self._fetcher.pace(url)
        if delay > max(pace.delay, SLOW_SECONDS):
            logger.warning("%s asks for %g seconds between requests.", origin_of(url), delay)
        pace.delay = max(pace.delay, delay)


def header_directives(headers: Iterable[str]) -> set[str]:
    """The directives in X-Robots-Tag headers, but for those that name another crawler."""
    found: set[str] = set()
    for header in headers:
        applies = True
        for part in header.lower().split(","):
            name, colon, directive = (piece.strip() for piece in part.partition(":"))
            if f"{name} {directive}".removeprefix(f"{AGENT.lower()} ").startswith(_WITH_VALUES):
                continue
            if colon and " " not in name:
                applies = name in (AGENT.lower(), "*")
            if applies:
                found.update((directive if colon else name).split())
    return found | {"noindex", "nofollow"} if "none" in found else found
