"""Keep the index in a folder in step with the store, whichever processes write to it.

The write lock guards the manifest. The upkeep lock lets one merge or rebuild run at a time; those
take the write lock only to publish, and nothing waits for the upkeep lock with the write lock held.
"""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from dotori.index.manifest import MANIFEST_FILE, Recipe
from dotori.index.reader import IndexReader
from dotori.index.segments.file import DamagedIndex
from dotori.index.segments.policy import choose_merge
from dotori.index.snapshot import IndexSnapshot
from dotori.index.writer import IndexWriter
from dotori.model.errors import StorageError
from dotori.model.protocols import Progress, Store, silent

log = logging.getLogger("dotori")

Outcome = TypeVar("Outcome")

POLL_SECONDS = 0.005


class EmbeddedIndex:
    """Implements `Index`."""

    def __init__(self, folder: Path, store: Store) -> None:
        self._folder = folder
        self._store = store
        self._reader = IndexReader(folder, store.versions)
        self._write_lock = FileLock(f"{folder}.write.lock")
        self._upkeep_lock = FileLock(f"{folder}.upkeep.lock")

    def snapshot(self) -> IndexSnapshot:
        return self._reader.snapshot()

    def healing(
        self, work: Callable[[], Outcome], flag: Callable[[Outcome], None] | None = None
    ) -> Outcome:
        try:
            return work()
        except DamagedIndex as damage:
            self._repair(damage)
        try:
            return work()
        except DamagedIndex as damage:
            raise StorageError(f"The rebuilt index is damaged: {damage}. Check the disk.") from None

    def recover(self) -> None:
        manifest = self.snapshot().manifest
        if (
            manifest.recipe.store != self._store.identity
            or manifest.sequence > self._store.sequence()
        ):
            raise DamagedIndex("it was made from another copy of the store")
        with suppress(Timeout), _unless_unwritable("Searches will miss the latest changes"):
            if manifest.sequence < self._store.sequence():
                with self._holding(self._write_lock, wait=False):
                    self.catch_up()
            if manifest.recipe != self._recipe():
                with self._holding(self._upkeep_lock, wait=False):
                    self.follow_settings()

    def catch_up(
        self, progress: Progress = silent, more_is_coming: Callable[[], bool] = lambda: False
    ) -> None:
        """Index the store's latest changes. While `more_is_coming`, they share large segments."""
        with self._holding(self._write_lock):
            writer = self._writer(self.snapshot())
            first = writer.sequence
            while True:
                # Others' writes are left to them, so that a steady stream cannot hold us here.
                target = self._store.sequence()
                for _ in self._follow(writer, target):
                    progress("Indexing", min(writer.sequence, target) - first, target - first)
                    if writer.is_full:
                        writer.publish()
                if not more_is_coming():
                    break
            if writer.sequence > first:
                writer.publish()

    def announce(self) -> None:
        with self._holding(self._write_lock):
            self._writer(self.snapshot()).publish()

    def merge(self) -> None:
        """Merge until none is called for, unless another thread or process is at it."""
        if not choose_merge(self.snapshot().parts):
            return
        with (
            suppress(Timeout),
            _unless_unwritable("A merge was put off"),
            self._holding(self._upkeep_lock, wait=False),
        ):
            while sources := choose_merge((snapshot := self.snapshot()).parts):
                result = self._writer(snapshot).merge(sources)
                with self._holding(self._write_lock):
                    writer = self._writer(self.snapshot())
                    writer.replace(sources, result)
                    writer.publish()
                    self._sweep()

    def follow_settings(self, progress: Progress = silent) -> None:
        if self.snapshot().manifest.recipe != self._recipe():
            with self._holding(self._upkeep_lock):
                # Whoever changes it back meanwhile sees an index that fits, and leaves it to us.
                while self.snapshot().manifest.recipe != self._recipe():
                    self.rebuild(progress)

    def _repair(self, damage: DamagedIndex) -> None:
        """Rebuild, unless another process has done so since the damage was seen."""
        with self._holding(self._upkeep_lock):
            self._reader.forget()
            with suppress(DamagedIndex):
                self.recover()
                for part in self.snapshot().parts:
                    part.verify()
                return
            # A collection that was restored or migrated has no index yet, which is no damage.
            if self._store.sequence() and self._folder.exists():
                log.warning("Rebuilding the index from the store: %s.", damage)
            self.rebuild()

    def rebuild(self, progress: Progress = silent) -> None:
        with self._holding(self._upkeep_lock):
            self._folder.mkdir(exist_ok=True)
            writer = IndexWriter(self._reader, self._recipe())
            target = self._store.sequence()
            for _ in self._follow(writer, target):
                progress("Indexing", min(writer.sequence, target), target)
                if writer.is_full:
                    writer.flush()
            writer.flush()
            with self._holding(self._write_lock):
                for _ in self._follow(writer, self._store.sequence()):
                    if writer.is_full:
                        writer.flush()
                writer.publish()
                self._sweep()

    def close(self) -> None:
        self._reader.forget()

    def _follow(self, writer: IndexWriter, target: int) -> Iterator[None]:
        """Apply changes up to the target, pausing after each batch."""
        upcoming = None
        with ThreadPoolExecutor(1) as reader:
            while writer.sequence < target:
                changes = upcoming.result() if upcoming else self._store.changes(writer.sequence)
                # The next batch is read while the kernels work on this one.
                if changes.sequences[-1] < target:
                    upcoming = reader.submit(self._store.changes, changes.sequences[-1])
                writer.apply(changes)
                yield

    def _sweep(self) -> None:
        """Remove the files that crashes left. Needs both locks, so that none is being written."""
        used = self.snapshot().manifest.file_names() | {MANIFEST_FILE}
        for path in self._folder.iterdir():
            if path.name not in used:
                with suppress(OSError):
                    path.unlink()

    def _recipe(self) -> Recipe:
        settings = self._store.settings()
        return Recipe(self._store.identity, settings.language, settings.user_words)

    def _writer(self, snapshot: IndexSnapshot) -> IndexWriter:
        recipe, sequence, *_ = snapshot.manifest
        return IndexWriter(self._reader, recipe, sequence, snapshot.parts)

    @contextmanager
    def _holding(self, lock: FileLock, wait: bool = True) -> Iterator[None]:
        try:
            with lock.acquire(blocking=wait, poll_interval=POLL_SECONDS):
                yield
        except Timeout:
            raise
        except OSError as error:
            raise StorageError(
                f"The index in {self._folder} cannot be written: {error.strerror}. The documents "
                "are safe in the store. Free some space, or check the folder's permissions."
            ) from error


@contextmanager
def _unless_unwritable(consequence: str) -> Iterator[None]:
    """A full disk must not stop searches, or the deletions that would free it."""
    try:
        yield
    except StorageError as error:
        log.warning("%s. %s", consequence, error)
