"""One crawl from start to report. This wires the parts together."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import aclosing, closing, contextmanager
from pathlib import Path

import orjson
from filelock import Timeout
from xxhash import xxh3_64_hexdigest

from dotori.crawl.batches import Batches
from dotori.crawl.blocking import run_blocking
from dotori.crawl.conclusion import Conclusion
from dotori.crawl.entrance import Entrance
from dotori.crawl.fetching import Fetcher
from dotori.crawl.findings import Findings
from dotori.crawl.linking import write_links
from dotori.crawl.network import Connections, Network
from dotori.crawl.report import CrawlReport
from dotori.crawl.request import CrawlRequest
from dotori.crawl.robots import Robots
from dotori.crawl.sharing import SharedCrawl
from dotori.crawl.sitemaps import Sitemaps
from dotori.crawl.team import Leader
from dotori.crawl.visiting import Visitor
from dotori.crawl.walk import Walk
from dotori.model.errors import CrawlFailed
from dotori.model.protocols import Destination, Progress, silent
from dotori.store.cluster import is_clustered
from dotori.store.frontier import Frontier
from dotori.store.locks import Lock, is_lost, lock_of
from dotori.store.visits import Visits


def crawl(
    destination: Destination,
    request: CrawlRequest,
    progress: Progress = silent,
    *,
    network: Network | None = None,
) -> CrawlReport:
    """Bring a collection up to date with a site. An exception from `progress` stops the crawl.

    Whatever stops it, the same request resumes it. `progress` may be called from another thread.
    """
    name = orjson.dumps([sorted(request.urls), request.include, request.exclude, request.max_depth])
    folder, reach = destination.folder, network or Network()

    def lead(request: CrawlRequest, visits: Visits | None = None) -> CrawlReport:
        with (
            _only_crawl(folder) as lock,
            closing(Frontier(folder, xxh3_64_hexdigest(name))) as frontier,
        ):
            return _Crawl(destination, request, progress, frontier, lock, visits).run(reach)

    if is_clustered(folder):
        return SharedCrawl(destination, request, reach).join(lead, progress)
    return lead(request)


class _Crawl:
    def __init__(
        self,
        destination: Destination,
        request: CrawlRequest,
        progress: Progress,
        frontier: Frontier,
        lock: Lock,
        visits: Visits | None,
    ) -> None:
        self._destination = destination
        self._request = request
        self._progress = progress
        self._frontier = frontier
        self._lock = lock
        self._visits = visits
        self._position: tuple[int, int | None] = (0, None)
        self._warnings: list[str] = []

    def run(self, network: Network) -> CrawlReport:
        started = time.monotonic()
        if self._visits:
            self._visits.clear()
        if not self._request.resume:
            self._frontier.end()
        resumed = bool(self._frontier.done())
        with closing(Batches(self._destination, self._frontier)) as batches:
            findings = run_blocking(
                self._walk(network, batches), tick=lambda: self._advance(*self._position)
            )
        if not findings.contents:
            url, refusal = next(iter(findings.refusals.items()))
            raise CrawlFailed(f"{url} cannot be crawled: {refusal.reason}. Nothing was changed.")

        conclusion = Conclusion(findings, self._frontier)
        conclusion.apply(self._destination)
        write_links(
            self._destination,
            self._frontier,
            self._progress,
            lambda problem: self._warnings.append(f"A page has no links: {problem.reason}"),
        )
        changes = Counter(self._frontier.done().values())
        self._frontier.end()
        return CrawlReport(
            added=changes["added"],
            changed=changes["changed"],
            unchanged=changes["unchanged"],
            removed=conclusion.removed,
            skipped=conclusion.skipped(),
            broken=conclusion.broken(),
            warnings=self._warnings + conclusion.warnings() + self._limits_reached(findings),
            truncated=bool(findings.schedule) or findings.cut_by_depth,
            resumed=resumed,
            seconds=round(time.monotonic() - started, 3),
        )

    async def _walk(self, network: Network, batches: Batches) -> Findings:
        request, frontier = self._request, self._frontier
        async with aclosing(Connections(network)) as connections:
            await connections.trust(request.urls, request.scope().sites)
            fetcher = Fetcher(request, connections)
            robots = Robots(fetcher)
            visitor = Visitor(fetcher, robots, frontier, self._destination, request.max_page_bytes)
            entrance = Entrance(request, visitor, robots, frontier)
            opening = await entrance.open()
            self._warnings += opening.warnings
            leader = self._visits and Leader(self._visits, visitor.visit, fetcher, robots)
            visit = (leader or visitor).visit
            walk = Walk(request, entrance, opening, visit, frontier, batches, self._advance)
            walking = walk.run(Sitemaps(fetcher, robots, self._warnings.append))
            await (leader.during(walking) if leader else walking)
            return walk.findings

    def _advance(self, done: int, total: int | None) -> None:
        if is_lost(self._lock):
            raise CrawlFailed("The crawl lost touch with the store. The next run will resume.")
        self._position = done, total
        self._progress("Crawling", done, total)

    def _limits_reached(self, findings: Findings) -> list[str]:
        warnings = []
        if findings.schedule:
            warnings.append(
                f"Stopped at max_pages ({self._request.max_pages:,}), "
                f"with {len(findings.schedule):,} more to visit."
            )
        if findings.cut_by_depth:
            warnings.append(f"Some pages lie beyond max_depth ({self._request.max_depth}).")
        return warnings


@contextmanager
def _only_crawl(folder: Path) -> Iterator[Lock]:
    lock = lock_of(folder, "crawl")
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        raise CrawlFailed(f"Another crawl is writing to {folder}. Wait until it ends.") from None
    with held:
        yield lock
