"""Store pages in batches, beside the crawl, and only then mark them as done."""

import asyncio
import time
from concurrent.futures import Future, ThreadPoolExecutor

from dotori.crawl.outcomes import Read
from dotori.model.documents import ANCHORS, LINKS, Document, renamed
from dotori.model.protocols import Destination
from dotori.store.frontier import Frontier

BATCH_PAGES = 100
BATCH_SECONDS = 3.0


class Batches:
    def __init__(self, destination: Destination, frontier: Frontier) -> None:
        self._destination = destination
        self._frontier = frontier
        self._to_store: list[Read] = []
        self._to_hold: list[Read] = []
        self._writer = ThreadPoolExecutor(1, "dotori-store")
        self._writing: Future[None] | None = None
        self._written_at = time.monotonic()

    def add(self, read: Read, hold: bool) -> None:
        (self._to_hold if hold else self._to_store).append(read)

    async def write_if_due(self) -> None:
        waiting = len(self._to_store) + len(self._to_hold)
        is_late = time.monotonic() - self._written_at >= BATCH_SECONDS
        if waiting >= BATCH_PAGES or (waiting and is_late):
            if self._writing:
                await asyncio.shield(asyncio.wrap_future(self._writing))
            self._writing = self._writer.submit(self._write, self._to_store, self._to_hold)
            self._to_store, self._to_hold, self._written_at = [], [], time.monotonic()

    def close(self) -> None:
        """Write the rest, also after an interruption, so that it need not be fetched again."""
        self._writer.shutdown()
        if self._writing:
            self._writing.result()
        self._write(self._to_store, self._to_hold)

    def _write(self, to_store: list[Read], to_hold: list[Read]) -> None:
        store(self._destination, self._frontier, to_store)
        if to_hold:
            self._frontier.hold([(read.page, read.change, read.document) for read in to_hold])


def store(destination: Destination, frontier: Frontier, reads: list[Read]) -> None:
    if documents := [_with_links(destination, read.document) for read in reads if read.document]:
        settings = destination.settings
        names = {"title": settings.title, "url": settings.url}
        destination.add([renamed(document, names) for document in documents])
    if reads:
        frontier.record([(read.page, read.change) for read in reads])


def _with_links(destination: Destination, document: Document) -> Document:
    """A page keeps its links and anchors until the crawl ends, when the new ones are known."""
    stored = destination.get(document["id"]) or {}
    return document | {name: stored[name] for name in (LINKS, ANCHORS) if name in stored}
