"""Keep one vector index in step with the store, whichever processes write to it."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson

from dotori.index.segments.file import DamagedIndex
from dotori.indexing.embedder import Embedder
from dotori.model.errors import StorageError
from dotori.model.protocols import Changes, Progress, Store, silent
from dotori.model.semantic import ModelUnavailable, NotEmbedded
from dotori.store.embeddings import EmbeddingStore
from dotori.store.locks import lock_of
from dotori.vectors.home import VectorHome, VectorWriting
from dotori.vectors.manifest import Edition, Recipe
from dotori.vectors.snapshot import VectorSnapshot

log = logging.getLogger("dotori")

STEP_DOCUMENTS = 128
STEP_BYTES = 2**17
"""A step takes a few seconds at most. Between steps, work shows its progress and can stop."""


class VectorSpace:
    """The write lock guards the manifest. A new edition takes it only to publish."""

    def __init__(
        self,
        folder: Path,
        kind: str,
        home: VectorHome,
        store: Store,
        embeddings: EmbeddingStore,
        embedder_for: Callable[[Recipe], Embedder],
    ) -> None:
        self._place = folder
        self._name = kind
        self._home = home
        self._store = store
        self._embeddings = embeddings
        self._embedder_for = embedder_for
        self._write_lock = lock_of(folder, f"vectors.{kind}")
        self._checked: VectorSnapshot | None = None

    def snapshot(self) -> VectorSnapshot | None:
        """None until an edition is whole. A damaged index is rebuilt from the stored embeddings."""
        try:
            return self._sound_snapshot()
        except DamagedIndex:
            with self.locked():
                return self._repaired()

    def catch_up(self, progress: Progress = silent, edition: Edition | None = None) -> None:
        """Embed the store's latest changes, and perhaps note a new calibration."""
        with self.locked():
            base = self.snapshot()
            if base and (edition or base.manifest.sequence < self._store.sequence()):
                writer = self._home.after(base)
                self._follow(writer, progress)
                if edition and edition.recipe == writer.edition.recipe:
                    writer.edition = edition
                    self._embeddings.record(self._name, edition.model_dump_json().encode())
                writer.publish()

    def draft(self, recipe: Recipe, progress: Progress) -> VectorWriting:
        """Embed every document for a new edition. The old one serves meanwhile."""
        writer = self._home.anew(Edition(recipe=recipe), self._store.identity)
        with self._explaining_failures():
            self._follow(writer, progress)
            writer.draft()
        return writer

    def swap(self, writer: VectorWriting) -> None:
        with self.locked():
            self._follow(writer, silent)
            writer.publish()
            self._embeddings.record(self._name, writer.edition.model_dump_json().encode())
            self._home.sweep()

    def drop(self) -> None:
        with self.locked():
            self._embeddings.record(self._name, None)
            self._home.remove()
            self.close()

    @contextmanager
    def locked(self) -> Iterator[None]:
        with self._explaining_failures(), self._write_lock:
            yield

    def close(self) -> None:
        self._home.forget()
        self._checked = None

    def _sound_snapshot(self) -> VectorSnapshot | None:
        snapshot = self._home.snapshot()
        if snapshot is None:
            if self._embeddings.fact(self._name):
                raise DamagedIndex("it is missing")
        elif snapshot is not self._checked:
            manifest = snapshot.manifest
            if manifest.store != self._store.identity or manifest.sequence > self._store.sequence():
                raise DamagedIndex("it was made from another copy of the store")
            for segment in snapshot.segments:
                segment.verify()
            self._checked = snapshot
        return snapshot

    def _repaired(self) -> VectorSnapshot | None:
        self.close()
        try:
            return self._sound_snapshot()
        except DamagedIndex as damage:
            if not (remembered := self._embeddings.fact(self._name)):
                self.drop()
                return None
            log.warning("Rebuilding the vector index from the stored embeddings: %s.", damage)
        edition = Edition.model_validate_json(remembered)
        writer = self._home.anew(edition, self._store.identity)
        # Text that was never embedded can wait for the next write, which says what is missing.
        with suppress(ModelUnavailable, NotEmbedded):
            self._follow(writer, silent)
        writer.publish()
        self.close()
        return self._home.snapshot()

    def _follow(self, writer: VectorWriting, progress: Progress) -> None:
        embedder = self._embedder_for(writer.edition.recipe)
        first, target = writer.sequence, self._store.sequence()
        while writer.sequence < target:
            for step in _steps(self._store.changes(writer.sequence)):
                rows, fields = embedder.rows(step, writer.dimensions)
                writer.add(rows, step.sequences[-1], fields)
                progress("Embedding", min(writer.sequence, target) - first, target - first)

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # An embedding function's own trouble, such as a lost connection, is not the disk's.
            if isinstance(error, ConnectionError | TimeoutError) or not error.errno:
                raise
            raise StorageError(
                f"The vectors in {self._place} cannot be written: {error.strerror}. "
                "Free some space, or check the folder's permissions. Then embed again to resume."
            ) from error


def _steps(changes: Changes) -> Iterator[Changes]:
    start = size = 0
    for end, document in enumerate(changes.documents, start=1):
        size += len(orjson.dumps(document))
        if size >= STEP_BYTES or end - start == STEP_DOCUMENTS or end == len(changes.keys):
            yield Changes._make(part[start:end] for part in changes)
            start, size = end, 0
