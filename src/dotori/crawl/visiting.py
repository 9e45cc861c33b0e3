"""Ask for one address, if robots.txt allows it, and compare the answer with what is stored."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from dotori.crawl.fetching import Fetcher, Reply
from dotori.crawl.logins import leads_to_login
from dotori.crawl.network import Unreachable
from dotori.crawl.outcomes import (
    LOGIN,
    NOINDEX,
    Barred,
    Failed,
    Gone,
    Outcome,
    Read,
    Redirect,
    Unusable,
)
from dotori.crawl.reading import may_be_page, read
from dotori.crawl.robots import Robots, header_directives
from dotori.crawl.urls import normalized
from dotori.model.protocols import Destination
from dotori.store.frontier import Frontier, Page

PARSERS = 2
"""Threads. One slow page does not hold up the others, and more would only contend for the GIL."""

Visit = Callable[[str, int], Awaitable[Outcome]]


class Visitor:
    def __init__(
        self,
        fetcher: Fetcher,
        robots: Robots,
        frontier: Frontier,
        destination: Destination,
        max_bytes: int,
    ) -> None:
        self._fetcher = fetcher
        self._robots = robots
        self._frontier = frontier
        self._destination = destination
        self._max_bytes = max_bytes
        self._parsers = asyncio.Semaphore(PARSERS)

    async def visit(self, url: str, depth: int) -> Outcome:
        """This changes nothing, so it also serves to check that a site is up."""
        known = self._frontier.page(url)
        if known and self._destination.get(url) is None:
            known = None
        try:
            reply = await self._fetch(url, known)
            if reply and reply.location and normalized(reply.location) == url:
                # The site insists on a session or tracking parameter that ids leave out.
                reply = await self._fetch(reply.location, known)
        except Unreachable as reason:
            return Failed(str(reason))
        if reply is None:
            return Barred("disallowed by robots.txt")
        if reply.status == 304 and known:
            directives = header_directives(reply.headers.getall("X-Robots-Tag", []))
            unwanted = NOINDEX if "noindex" in directives else None
            return Read(known._replace(depth=depth), unwanted=unwanted)
        if refusal := self._refusal(url, reply):
            return refusal
        async with self._parsers:
            outcome = await asyncio.to_thread(read, url, depth, reply)
        if known and isinstance(outcome, Read) and outcome.document:
            if outcome.page.digest == known.digest:
                return Read(outcome.page)
            return outcome._replace(change="changed")
        return outcome

    async def _fetch(self, url: str, known: Page | None) -> Reply | None:
        if not (await self._robots.rules(url)).allows(url):
            return None
        conditions = {}
        if known and known.etag:
            conditions["If-None-Match"] = known.etag
        if known and known.last_modified:
            conditions["If-Modified-Since"] = known.last_modified
        wanted = partial(may_be_page, url=url)
        return await self._fetcher.get(url, self._max_bytes, conditions, wanted)

    def _refusal(self, url: str, reply: Reply) -> Outcome | None:
        """What the answer means, unless it is a page to read."""
        if reply.location and (target := normalized(reply.location)):
            permanent = reply.status in (301, 308)
            if not permanent and leads_to_login(url, target):
                return LOGIN
            return Redirect(target, permanent)
        if reply.status in (404, 410):
            return Gone(f"HTTP {reply.status}")
        if reply.status == 401:
            return LOGIN
        if 300 <= reply.status < 400:
            return Unusable(f"HTTP {reply.status} with no web address to go to")
        if reply.status not in (200, 203):
            return Failed(f"HTTP {reply.status}")
        if not may_be_page(reply.media_type, url):
            return Unusable("not HTML or PDF")
        if len(reply.body) > self._max_bytes:
            return Unusable(f"larger than max_page_bytes ({self._max_bytes:,})")
        return None
