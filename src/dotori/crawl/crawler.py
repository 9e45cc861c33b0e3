"""One crawl from start to report. This wires the parts together."""

import time
from collections import Counter
from collections.abc import Iterator
from contextlib import aclosing, closing, contextmanager
from pathlib import Path

import orjson
from filelock import FileLock, Timeout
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
from dotori.crawl.sitemaps import Sitemaps
from dotori.crawl.visiting import Visitor
from dotori.crawl.walk import Walk
from dotori.model.errors import CrawlFailed
from dotori.model.protocols import Destination, Progress, silent
from dotori.store.frontier import Frontier

LOCK_FILE = "crawl.lock"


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
    with (
        _only_crawl(destination.folder),
        closing(Frontier(destination.folder, xxh3_64_hexdigest(name))) as frontier,
    ):
        return _Crawl(destination, request, progress, frontier).run(network or Network())


class _Crawl:
    def __init__(
        self,
        destination: Destination,
        request: CrawlRequest,
        progress: Progress,
        frontier: Frontier,
    ) -> None:
        self._destination = destination
        self._request = request
        self._progress = progress
        self._frontier = frontier
        self._position: tuple[int, int | None] = (0, None)
        self._warnings: list[str] = []

    def run(self, network: Network) -> CrawlReport:
        started = time.monotonic()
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
            walk = Walk(request, entrance, opening, visitor, frontier, batches, self._advance)
            await walk.run(Sitemaps(fetcher, robots, self._warnings.append))
            return walk.findings

    def _advance(self, done: int, total: int | None) -> None:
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
def _only_crawl(folder: Path) -> Iterator[None]:
    try:
        lock = FileLock(folder / LOCK_FILE).acquire(blocking=False)
    except Timeout:
        raise CrawlFailed(f"Another crawl is writing to {folder}. Wait until it ends.") from None
    with lock:
        yield
