"""A collection's vectors: the indexes that serve now, and keeping them up with writes."""

import logging
import threading
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Literal

from dotori.indexing.embedder import Embedder
from dotori.indexing.vector_space import VectorSpace
from dotori.model.errors import DotoriError
from dotori.model.protocols import Progress, Store
from dotori.model.semantic import EmbeddingFunction
from dotori.store.database import exists
from dotori.store.embeddings import EMBEDDINGS_FILE, EmbeddingStore
from dotori.vectors.home import VectorHome
from dotori.vectors.manifest import Edition, Recipe
from dotori.vectors.snapshot import VectorSnapshot

log = logging.getLogger("dotori")

VECTORS_FOLDER = "vectors"
SETTLED_DOCUMENTS = 2_000
"""A smaller collection is calibrated again each time it doubles."""

Kind = Literal["text", "image"]
KINDS: tuple[Kind, ...] = ("text", "image")
Homes = Callable[[Kind], VectorHome]


class _Closing(Exception):
    """Stops the background thread at its next step."""


class Vectors:
    def __init__(
        self, folder: Path, store: Store, calibrate: Callable[[Embedder], float], homes: Homes
    ) -> None:
        self.folder = folder
        self.functions: dict[str | None, EmbeddingFunction] = {}
        """The users' functions that this process has been given, by their names as models."""
        self._store = store
        self._calibrate = calibrate
        self._homes = homes
        self._file = folder / EMBEDDINGS_FILE
        self._embedders: dict[Recipe, Embedder] = {}
        self._background: threading.Thread | None = None
        self._news = threading.Event()
        self._closing = False

    @property
    def exist(self) -> bool:
        """A collection that was never embedded gets no file, and pays nothing."""
        return "spaces" in self.__dict__ or exists(self._file)

    @cached_property
    def embeddings(self) -> EmbeddingStore:
        return EmbeddingStore(self.folder)

    @cached_property
    def spaces(self) -> dict[Kind, VectorSpace]:
        shared = self._store, self.embeddings, self.embedder
        return {kind: VectorSpace(self.folder, kind, self._homes(kind), *shared) for kind in KINDS}

    def snapshot(self, kind: Kind = "text") -> VectorSnapshot | None:
        return self.spaces[kind].snapshot() if self.exist else None

    def embedder(self, recipe: Recipe) -> Embedder:
        function = self.functions.get(recipe.model)
        known = self._embedders.get(recipe)
        if known is None or known.function is not function:
            known = self._embedders[recipe] = Embedder(recipe, self.embeddings, function)
        return known

    def forget_embedders(self) -> None:
        """They remember the vectors of recent queries."""
        self._embedders.clear()

    def calibrated(self, snapshot: VectorSnapshot) -> Edition:
        """The snapshot's edition, with a new weight if the collection has outgrown the last."""
        edition, size = snapshot.manifest.edition, len(snapshot)
        known = edition.calibrated_on
        if not edition.recipe.model or known >= SETTLED_DOCUMENTS or size <= 2 * known:
            return edition
        weight = self._calibrate(self.embedder(edition.recipe))
        return Edition(recipe=edition.recipe, weight=weight, calibrated_on=size)

    def catch_up(self, progress: Progress) -> None:
        for space in self.spaces.values():
            if space.snapshot():
                space.catch_up(progress)
            if (now := space.snapshot()) and (new := self.calibrated(now)) != now.manifest.edition:
                space.catch_up(progress, new)

    def follow_write(self, progress: Progress) -> None:
        """The write itself has succeeded, so a missing model is only worth a warning."""
        if self._background:
            self._news.set()
        elif self.exist:
            try:
                self.catch_up(progress)
            except DotoriError as error:
                log.warning("New text is found by keyword, but is not embedded yet. %s", error)

    def embed_in_background(self, on_start: Callable[[], None] = lambda: None) -> None:
        """From now on a write returns at once, and a thread embeds its text."""
        if self._background is None:
            self._background = threading.Thread(
                target=self._run, args=[on_start], name="dotori-embed", daemon=True
            )
            self._background.start()
            self._news.set()

    def close(self) -> None:
        self._closing = True
        self._news.set()
        if self._background:
            self._background.join()
        self.forget_embedders()
        if "spaces" in self.__dict__:
            for space in self.spaces.values():
                space.close()
        if "embeddings" in self.__dict__:
            self.embeddings.close()

    def _run(self, on_start: Callable[[], None]) -> None:
        on_start()
        while self._news.wait():
            self._news.clear()
            try:
                self._stop_if_closing("", 0, 0)
                if self.exist:
                    self.catch_up(self._stop_if_closing)
            except _Closing:
                return
            except Exception as error:
                log.warning("New text is not embedded yet. The next write tries again. %s", error)

    def _stop_if_closing(self, stage: str, done: int, total: int | None) -> None:
        if self._closing:
            raise _Closing
