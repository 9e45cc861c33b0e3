"""Decide, on a cluster, whether a worker leads a crawl or helps with it."""

import hashlib
from collections.abc import Callable
from contextlib import aclosing, closing, suppress
from secrets import token_hex

import orjson
from filelock import Timeout
from pydantic import TypeAdapter

from dotori.crawl.blocking import run_blocking
from dotori.crawl.fetching import Fetcher
from dotori.crawl.network import Connections, Network
from dotori.crawl.report import CrawlReport
from dotori.crawl.request import CrawlRequest
from dotori.crawl.robots import Robots
from dotori.crawl.team import serve_leader
from dotori.crawl.visiting import Visitor
from dotori.model.protocols import Destination, Progress
from dotori.store.frontier import Frontier
from dotori.store.locks import lock_of
from dotori.store.shared import SharedState
from dotori.store.visits import Visits

LATEST_REPORT = "crawl.report"

_REPORT = TypeAdapter(tuple[str, str, CrawlReport])
"""The team, a token that tells this run from an equal one, and the report."""


class SharedCrawl:
    """Workers make a team if their requests are the same, and they may reach the same sites."""

    def __init__(self, destination: Destination, request: CrawlRequest, network: Network) -> None:
        self._destination = destination
        self._request = request
        self._network = network
        headers = sorted((name, text.get_secret_value()) for name, text in request.headers.items())
        terms = request.model_dump(exclude={"headers", "resume"}), headers, network.allow_private
        self._team = hashlib.sha256(orjson.dumps(terms)).hexdigest()
        self._visits = Visits(destination.folder, self._team)

    def join(
        self, lead: Callable[[CrawlRequest, Visits], CrawlReport], progress: Progress
    ) -> CrawlReport:
        """Lead, or help until the leader ends. If it ends with no report, take its place."""
        folder, request = self._destination.folder, self._request
        state, lock = SharedState(folder), lock_of(folder, f"crawl.{self._team}")
        earlier = state.get(LATEST_REPORT)

        def is_free() -> bool:
            with suppress(Timeout):
                lock.acquire(blocking=False)
                lock.release()
                return True
            return False

        while True:
            with suppress(Timeout), lock.acquire(blocking=False):
                if (latest := state.get(LATEST_REPORT)) and latest != earlier:
                    team, _, report = _REPORT.validate_json(latest)
                    if team == self._team:
                        return report
                report = lead(request, self._visits)
                state.put(LATEST_REPORT, _REPORT.dump_json((self._team, token_hex(8), report)))
                return report
            self.help(is_free, progress)
            request = request.model_copy(update={"resume": True})

    def help(self, is_over: Callable[[], bool], progress: Progress) -> None:
        destination, request = self._destination, self._request

        async def serve(frontier: Frontier) -> None:
            async with aclosing(Connections(self._network)) as connections:
                await connections.trust(request.urls, request.scope().sites)
                fetcher, limit = Fetcher(request, connections), request.max_page_bytes
                visitor = Visitor(fetcher, Robots(fetcher), frontier, destination, limit)
                await serve_leader(
                    self._visits, visitor.visit, is_over, lambda n: progress("Helping", n, None)
                )

        with closing(Frontier(destination.folder, self._team)) as frontier:
            run_blocking(serve(frontier), tick=lambda: None)
