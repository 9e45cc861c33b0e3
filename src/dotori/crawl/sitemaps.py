"""Sitemaps and sitemap indexes, in XML or plain text, gzipped or not."""

import asyncio
import re
import zlib
from collections import deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from io import BytesIO
from typing import NamedTuple

from lxml import etree

from dotori.crawl.fetching import MAX_REDIRECTS, Fetcher
from dotori.crawl.network import Unreachable
from dotori.crawl.robots import Robots
from dotori.crawl.urls import folder_of, normalized, origin_of, resolved

MAX_BYTES = 50 * 2**20
"""The protocol's own limit, after decompression."""
MAX_SITEMAPS = 2_000
MAX_NESTING = 3

_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;|\0)", re.DOTALL)


class Sitemap(NamedTuple):
    pages: list[str]
    sitemaps: list[str]


def parse_sitemap(content: bytes, url: str) -> Sitemap:
    """Raises ValueError with a reason for the report."""
    if content.startswith(b"\x1f\x8b"):
        try:
            content = zlib.decompressobj(wbits=31).decompress(content, MAX_BYTES + 1)
        except zlib.error:
            raise ValueError("its compression is damaged") from None
    if len(content) > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES >> 20} MB")
    content = content.lstrip()
    if content[:8].lstrip(b"\xef\xbb\xbf").startswith(b"http"):
        lines = content.decode("utf-8-sig", "replace").splitlines()
        return Sitemap(list(filter(None, map(normalized, lines))), [])
    sitemap = Sitemap([], [])
    # The parser would drop a bare "&" together with the name after it.
    content = _BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", content)
    entries = etree.iterparse(
        BytesIO(content), tag=("{*}url", "{*}sitemap"), recover=True, resolve_entities=False
    )
    with suppress(etree.XMLSyntaxError):
        for _, entry in entries:
            location = (entry.findtext("{*}loc") or "").strip()
            if location and (address := normalized(resolved(location, url) or "")):
                is_page = str(entry.tag).endswith("url")
                (sitemap.pages if is_page else sitemap.sitemaps).append(address)
            entry.clear()
    if not sitemap.pages and not sitemap.sitemaps and b"urlset" not in content:
        raise ValueError("it is not a sitemap")
    return sitemap


class Sitemaps:
    def __init__(self, fetcher: Fetcher, robots: Robots, warn: Callable[[str], None]) -> None:
        self._fetcher = fetcher
        self._robots = robots
        self._warn = warn

    async def read(self, starts: Sequence[str]) -> AsyncIterator[tuple[str, list[str]]]:
        """Each sitemap with its pages: those that robots.txt names, or else the usual ones."""
        named: list[str] = []
        guessed: list[str] = []
        for start in starts:
            with suppress(Unreachable):
                listed = (await self._robots.rules(start)).sitemaps
                named += filter(None, (resolved(url, start) for url in listed))
                folders = () if listed else ("/", folder_of(start))
                guessed += (f"{origin_of(start)}{folder}sitemap.xml" for folder in folders)
        levels = dict.fromkeys(named + guessed, 1)
        waiting = deque(levels)
        while waiting:
            url = waiting.popleft()
            try:
                sitemap = await asyncio.to_thread(parse_sitemap, await self._fetch(url), url)
            except (Unreachable, ValueError) as reason:
                if url not in guessed:
                    self._warn(f"The sitemap {url} was not read: {reason}.")
                continue
            yield url, sitemap.pages
            for child in sitemap.sitemaps:
                if levels[url] >= MAX_NESTING or len(levels) >= MAX_SITEMAPS:
                    self._warn(f"{url} leads to too many sitemaps. The rest were not read.")
                    break
                if child not in levels:
                    levels[child] = levels[url] + 1
                    waiting.append(child)

    async def _fetch(self, url: str) -> bytes:
        for _ in range(MAX_REDIRECTS):
            if not (await self._robots.rules(url)).allows(url):
                raise Unreachable("robots.txt disallows it")
            reply = await self._fetcher.get(url, MAX_BYTES)
            if reply.status == 200:
                return reply.body
            if not reply.location:
                raise Unreachable(f"HTTP {reply.status}")
            url = reply.location
        raise Unreachable("too many redirects")
