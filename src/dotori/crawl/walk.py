"""The crawl's main loop: links first, then sitemaps, then the stored pages that neither led to."""

import asyncio
from collections import Counter
from collections.abc import Callable

from dotori.crawl.batches import Batches
from dotori.crawl.entrance import Entrance, Opening
from dotori.crawl.findings import Findings
from dotori.crawl.outcomes import Failed, Outcome, Read
from dotori.crawl.request import CrawlRequest
from dotori.crawl.schedule import Entry
from dotori.crawl.sitemaps import Sitemaps
from dotori.crawl.urls import site_of
from dotori.crawl.visiting import Visit
from dotori.store.frontier import Frontier

DOUBTS_IN_A_ROW = 10
NOTICE_TEXT = 500
IDLE_SECONDS = 1.0


class Walk:
    def __init__(
        self,
        request: CrawlRequest,
        entrance: Entrance,
        opening: Opening,
        visit: Visit,
        frontier: Frontier,
        batches: Batches,
        advance: Callable[[int, int], None],
    ) -> None:
        self.findings = Findings(request, opening.scope)
        self._request = request
        self._entrance = entrance
        self._opening = opening
        self._visit_anew = visit
        self._frontier = frontier
        self._batches = batches
        self._advance = advance
        self._schedule = self.findings.schedule
        self._stored = frontier.depths()
        self._aliases = frontier.aliases()
        self._doubts: Counter[str] = Counter()

    async def run(self, sitemaps: Sitemaps) -> None:
        self._replay()
        for url in self._opening.starts:
            self.findings.discover(Entry(url, 0))
        await self._drain()
        if self._request.sitemaps and self._request.max_depth != 0 and not self._schedule:
            async for sitemap, urls in sitemaps.read(self._opening.starts):
                for url in urls:
                    self.findings.discover(Entry(url, 1), sitemap)
                await self._drain()
                if self._schedule:
                    break
        # A page is removed only when its site says that it is gone, so the unlinked are asked for.
        for url, depth in self._stored.items():
            if url not in self._schedule and url in self.findings.scope:
                self.findings.discover(Entry(url, depth))
        await self._drain()
        for site in self._doubts:
            await self._entrance.confirm(site)

    def _replay(self) -> None:
        """Rebuild the queue of an interrupted crawl from the links of the pages that it did."""
        done = self._frontier.done()
        self._schedule.taken.update(done)
        for url in sorted(done, key=self._stored.__getitem__):
            if page := self._frontier.page(url):
                self.findings.note(Entry(url, page.depth), Read(page))

    async def _drain(self) -> None:
        """Visit until nothing waits, or the page limit is reached."""
        running: dict[asyncio.Task[Outcome], Entry] = {}
        try:
            while True:
                room = self._request.max_pages - len(self.findings.contents)
                while len(running) < room and (entry := self._schedule.take()):
                    running[asyncio.create_task(self._visit(entry))] = entry
                if not running:
                    return
                await asyncio.wait(running, timeout=IDLE_SECONDS, return_when="FIRST_COMPLETED")
                for task in [task for task in running if task.done()]:
                    await self._accept(running.pop(task), task.result())
                    taken = len(self._schedule.taken)
                    self._advance(taken - len(running), taken + min(len(self._schedule), room))
                await self._batches.write_if_due()
        finally:
            for task in running:
                task.cancel()
            await asyncio.gather(*running, return_exceptions=True)

    async def _visit(self, entry: Entry) -> Outcome:
        outcome = self._opening.outcomes.pop(entry.url, None)
        return outcome or await self._visit_anew(entry.url, entry.depth)

    async def _accept(self, entry: Entry, outcome: Outcome) -> None:
        self._schedule.finish(entry)
        may_be_alias = self.findings.note(entry, outcome) or entry.url in self._aliases
        is_settled = False
        if isinstance(outcome, Read) and not outcome.unwanted:
            is_settled = outcome.document is None or not (may_be_alias or _may_be_notice(outcome))
            self._batches.add(outcome, hold=not is_settled)
        site = site_of(entry.url)
        if isinstance(outcome, Failed) or (entry.url in self._stored and not is_settled):
            await self._doubt(site)
        elif site in self._doubts:
            self._doubts[site] = 0

    async def _doubt(self, site: str) -> None:
        """An outage could be why a page failed, or why a stored one seems to be gone."""
        self._doubts[site] += 1
        if self._doubts[site] >= DOUBTS_IN_A_ROW:
            await self._entrance.confirm(site)
            self._doubts[site] = 0


def _may_be_notice(read: Read) -> bool:
    """Whether a stored page has turned into something as short as "Back soon"."""
    return read.change == "changed" and len((read.document or {}).get("text", "")) < NOTICE_TEXT
