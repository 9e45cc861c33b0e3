"""Keep PageRank in step with the documents' links. It is one small file, beside the index."""

import logging
import zlib
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from dotori.model.documents import LINKS
from dotori.model.errors import StorageError
from dotori.model.index import Index
from dotori.model.protocols import Store
from dotori.model.retrieval import Snapshot
from dotori.model.signals import LinkRanks
from dotori.store.locks import lock_of
from dotori.store.shared import files_of

RANKS_FILE = "pagerank.npz"

log = logging.getLogger("dotori")

NO_RANKS = LinkRanks(np.empty(0, np.int64), np.empty(0))
_UNLINKED = -1
"""A node that stands for all the documents with no links, which share one score."""


class _Saved(NamedTuple):
    state: str
    """Of the store, when this was last found to be right."""
    graph: str
    ranks: LinkRanks


class LinkRanker:
    def __init__(self, folder: Path, store: Store, index: Index) -> None:
        self._path = folder / RANKS_FILE
        self._files = files_of(folder)
        self._lock = lock_of(folder, RANKS_FILE)
        self._store = store
        self._index = index
        self._latest = _Saved("", "", NO_RANKS)

    def ranks(self) -> LinkRanks:
        """The same object for as long as the graph is the same."""
        return self._read().ranks

    def refresh(self) -> None:
        """Solve again if the links or the trusted seeds have changed, and tell the readers."""
        self._files.fetch(self._path)
        if LINKS not in self._index.snapshot().fields and not self._path.exists():
            return
        if self._read().state == self._state(self._index.snapshot()):
            return
        try:
            self._update()
        except (OSError, StorageError) as error:
            log.warning("PageRank stays as it was until the next write: %s", error)

    def _update(self) -> None:
        with self._lock:
            snapshot, saved = self._index.snapshot(), self._read()
            state = self._state(snapshot)
            sources, targets = snapshot.links()
            seeds = self._seeds(snapshot)
            graph = f"{self._store.identity} {_digest(sources, targets)} {seeds}"
            ranks = saved.ranks if graph == saved.graph else _solve(sources, targets, seeds)
            self._write(_Saved(state, graph, ranks))
        if graph != saved.graph:
            self._index.announce()

    def _state(self, snapshot: Snapshot) -> str:
        trusted = self._store.settings().signals.trusted
        return f"{self._store.identity} {snapshot.sequence} {trusted}"

    def _seeds(self, snapshot: Snapshot) -> list[int]:
        """The keys of the trusted documents that exist."""
        named = self._store.keys_of(self._store.settings().signals.trusted)
        keys = np.array(sorted(named.values()), np.int64)
        return snapshot.candidates(keys, np.zeros(len(keys))).keys.tolist() if named else []

    def _read(self) -> _Saved:
        self._files.fetch(self._path)
        saved = _Saved("", "", NO_RANKS)
        # A missing or damaged file is as good as none: the next refresh writes it again.
        with (
            suppress(OSError, ValueError, EOFError, KeyError, RuntimeError, BadZipFile, zlib.error),
            self._path.open("rb") as stream,
            np.load(stream) as file,
        ):
            state, graph, latest = str(file["state"]), str(file["graph"]), self._latest
            if graph == latest.graph:
                saved = _Saved(state, graph, latest.ranks)
            # NumPy reads only as far as an array's header says, which may be short of its checksum.
            elif file.zip.testzip() is None:
                saved = _Saved(state, graph, LinkRanks(*(file[name] for name in LinkRanks._fields)))
        self._latest = saved
        return saved

    def _write(self, saved: _Saved) -> None:
        unpublished = self._path.with_suffix(".new")
        with unpublished.open("wb") as file:
            np.savez(file, state=saved.state, graph=saved.graph, **saved.ranks._asdict())
        self._files.publish(unpublished, self._path)


def _digest(sources: NDArray[np.int64], targets: NDArray[np.int64]) -> int:
    """A sum of scrambled links, which is the same in whatever order segments hold them."""
    links = (sources << 32 | targets).view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    return int(((links ^ links >> np.uint64(29)) * np.uint64(0xBF58476D1CE4E5B9)).sum())


def _solve(sources: NDArray[np.int64], targets: NDArray[np.int64], seeds: list[int]) -> LinkRanks:
    if len(sources) == 0:
        return NO_RANKS
    from dotori.graph import Graph

    graph = Graph.from_edges(sources, targets, nodes=np.array([_UNLINKED, *seeds]))
    scores = graph.pagerank(trusted=np.array(seeds) if seeds else None)
    excess = (scores[1:] - scores[0]).clip(min=0)
    order = np.argsort(graph.nodes[1:])
    # Rounding hides the solver's error, so that pages that are linked alike stay tied.
    return LinkRanks(
        graph.nodes[1:][order].astype(np.int64), (excess / excess.mean())[order].round(6)
    )
