"""Bring everything that is derived from the store up to date with each write."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from dotori.indexing.follower import Follower
from dotori.indexing.link_ranks import LinkRanker
from dotori.indexing.vectors import Vectors
from dotori.indexing.writes import Write
from dotori.model.index import Index
from dotori.model.protocols import OnProblem, Progress, Store
from dotori.model.settings import Settings


class Indexer:
    def __init__(
        self,
        store: Store,
        index: Index,
        links: LinkRanker,
        vectors: Vectors,
        progress: Progress,
    ) -> None:
        self._store = store
        self._index = index
        self._progress = progress
        self._links = links
        self._vectors = vectors
        index.healing(index.recover)
        index.healing(links.refresh)

    @contextmanager
    def writing(self, on_problem: OnProblem | None = None) -> Iterator[Write]:
        """When the block ends, even by an error, what it stored is searchable."""
        follower = Follower(self._index, self._progress)
        interrupted = False
        try:
            yield Write(self._store, follower.committed, on_problem)
        except (KeyboardInterrupt, SystemExit):
            # Nobody wants to wait now. The next open or write indexes the rest.
            interrupted = True
            raise
        finally:
            follower.finish(wait=not interrupted)
            if not interrupted:
                self._index.healing(self._catch_up)
                self._vectors.follow_write(self._progress)

    def configure(self, changes: Mapping[str, Any]) -> Settings:
        settings = self._store.configure(changes)
        self._index.healing(lambda: self._index.follow_settings(self._progress))
        self._index.healing(self._links.refresh)
        self._index.healing(self._index.announce)
        return settings

    def _catch_up(self) -> None:
        self._index.catch_up(self._progress)
        self._index.merge()
        self._links.refresh()
