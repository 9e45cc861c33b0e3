"""Keep the index in Solr in step with the store, whichever servers write to it.

As in the embedded index, the write lock guards the manifest, and the upkeep lock lets one rebuild
run at a time. Both are held in the store, and are freed when their holder dies.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from filelock import Timeout

from dotori.index.manifest import Recipe
from dotori.model.errors import Unavailable
from dotori.model.protocols import Progress, Store, silent
from dotori.model.signals import LinkRanks
from dotori.solr.generations import Generations, Site
from dotori.solr.manifest import Manifest, parse_manifest
from dotori.solr.opener import Opener
from dotori.solr.shards import GenerationLost, ShardLost, Shards, incomplete_answers
from dotori.solr.snapshot import SolrSnapshot
from dotori.solr.watch import Watch
from dotori.solr.words import WordLists
from dotori.solr.writer import Writer, digest_of
from dotori.store.locks import lock_of
from dotori.store.shared import SharedState

log = logging.getLogger("dotori")

Outcome = TypeVar("Outcome")

_KINDS_OF_INDEX = 3
"""Text, and two of vectors. Work may find each of them lost in turn."""


class SolrIndex:
    """Implements `Index`."""

    def __init__(
        self, folder: Path, site: Site, store: Store, link_ranks: Callable[[], LinkRanks]
    ) -> None:
        state = SharedState(folder)
        self._store = store
        self._link_ranks = link_ranks
        self._generations = Generations(site, state, "text")
        self._words = WordLists(state)
        self._opener = Opener(self._generations, self._words, store.versions)
        self._write_lock = lock_of(folder, "solr.write")
        self._upkeep_lock = lock_of(folder, "solr.upkeep")
        self._stored_before = 0
        self._watch = Watch(self._index_leftovers)

    def snapshot(self) -> SolrSnapshot:
        return self._opener.snapshot()

    def healing(
        self, work: Callable[[], Outcome], flag: Callable[[Outcome], None] | None = None
    ) -> Outcome:
        try:
            for _ in range(_KINDS_OF_INDEX):
                with suppress(GenerationLost):
                    return work()
                self._repair()
            return work()
        except ShardLost:
            if flag is None:
                return work()  # The shard may have been one that a rebuild was removing.
        incomplete: list[str] = []
        before = incomplete_answers.set(incomplete)
        try:
            outcome = work()
            if incomplete:
                flag(outcome)
            return outcome
        finally:
            incomplete_answers.reset(before)

    def recover(self) -> None:
        manifest = self.snapshot().manifest
        try:
            is_behind = manifest.sequence < self._store.sequence()
            if is_behind or manifest.ranks != digest_of(self._link_ranks()):
                self._catch_up_if_idle()
            if manifest.recipe != self._recipe():
                with suppress(Timeout), self._upkeep_lock.acquire(blocking=False):
                    self.follow_settings()
        except GenerationLost:
            raise
        except Unavailable as error:
            log.warning("Searches will miss the latest changes. %s", error)

    def catch_up(
        self, progress: Progress = silent, more_is_coming: Callable[[], bool] = lambda: False
    ) -> None:
        """Index the store's latest changes. While `more_is_coming`, they share a commit."""
        with self._write_lock, _reassuring():
            base = self._generations.manifest()
            writer = self._writer(parse_manifest(base))
            first = writer.sequence
            while True:
                target = self._store.sequence()
                for _ in self._follow(writer, target):
                    progress("Indexing", min(writer.sequence, target) - first, target - first)
                    if writer.is_full:
                        base = self._publish(writer, base)
                if not more_is_coming():
                    break
            if writer.has_news:
                self._publish(writer, base)

    def announce(self) -> None:
        with self._write_lock:
            base = self._generations.manifest()
            self._publish(self._writer(parse_manifest(base)), base)

    def merge(self) -> None:
        """Solr merges its own segments."""

    def follow_settings(self, progress: Progress = silent) -> None:
        if self.snapshot().manifest.recipe != self._recipe():
            with self._upkeep_lock:
                while self.snapshot().manifest.recipe != self._recipe():
                    self.rebuild(progress)

    def rebuild(self, progress: Progress = silent) -> None:
        with self._upkeep_lock:
            name = self._generations.create("text.xml")
            writer = self._writer(Manifest(collection=name, recipe=self._recipe()))
            target = self._store.sequence()
            for _ in self._follow(writer, target):
                progress("Indexing", min(writer.sequence, target), target)
                if writer.is_full:
                    writer.flush()
            writer.flush()
            with self._write_lock:
                writer.ranks = self._link_ranks()
                for _ in self._follow(writer, self._store.sequence()):
                    if writer.is_full:
                        writer.flush()
                with suppress(GenerationLost):
                    writer.lists.update(self.snapshot().manifest.words)
                self._generations.swap(writer.flush().model_dump_json().encode())
                writer.remove_spent_lists()
            self._generations.sweep()

    def close(self) -> None:
        self._watch.stop()
        self._generations.site.close()

    def _index_leftovers(self) -> None:
        """A change that was in the store at the last look has had time to be indexed."""
        due, self._stored_before = self._stored_before, self._store.sequence()
        if self.snapshot().sequence < due:
            self._catch_up_if_idle()

    def _catch_up_if_idle(self) -> None:
        with suppress(Timeout), self._write_lock.acquire(blocking=False):
            self._generations.site.collections()  # If Solr is down, this gives up much sooner.
            self.catch_up()

    def _repair(self) -> None:
        """Rebuild, unless another server has done so since the loss was seen."""
        with self._upkeep_lock:
            try:
                self.snapshot()
            except GenerationLost:
                if self._store.sequence():
                    log.warning("Building the index in Solr from the store.")
                self.rebuild()

    def _follow(self, writer: Writer, target: int) -> Iterator[None]:
        while writer.sequence < target:
            writer.apply(self._store.changes(writer.sequence))
            yield

    def _publish(self, writer: Writer, base: bytes | None) -> bytes:
        content = writer.flush().model_dump_json().encode()
        self._generations.publish(content, base)
        writer.remove_spent_lists()
        return content

    def _writer(self, base: Manifest) -> Writer:
        shards = Shards(self._generations, base.collection)
        return Writer(shards, self._words, base, self._link_ranks())

    def _recipe(self) -> Recipe:
        settings = self._store.settings()
        return Recipe(self._store.identity, settings.language, settings.user_words)


@contextmanager
def _reassuring() -> Iterator[None]:
    try:
        yield
    except Unavailable as error:
        advice = "What was written is safe in the store, and will be found when Solr is back."
        raise type(error)(f"{error} {advice}") from error
