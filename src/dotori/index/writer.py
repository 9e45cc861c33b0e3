"""Apply the store's changes to a state of the index, and publish the next one."""

import secrets
from array import array
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress

import numpy as np

from dotori.analysis import analyzer_for
from dotori.index.manifest import Manifest, Recipe, write_manifest
from dotori.index.reader import IndexReader
from dotori.index.segments.builder import SegmentBuilder
from dotori.index.segments.draft import Draft
from dotori.index.segments.live import LiveSegment
from dotori.index.segments.merge import merged
from dotori.index.segments.segment import Segment
from dotori.model.protocols import Changes


class IndexWriter:
    """Writes new files freely. Only `publish` needs the index's write lock."""

    def __init__(
        self,
        reader: IndexReader,
        recipe: Recipe,
        sequence: int = 0,
        parts: Sequence[LiveSegment] = (),
    ) -> None:
        self.sequence = sequence
        self._reader = reader
        self._recipe = recipe
        self._parts = list(parts)
        self._seen = {name for part in parts for name in _file_names(part)}
        self._builder: SegmentBuilder | None = None
        self._changed_keys = array("q")
        self._is_put = bytearray()

    @property
    def is_full(self) -> bool:
        return self._builder is not None and self._builder.is_full

    def apply(self, changes: Changes) -> None:
        is_put = [document is not None for document in changes.documents]
        if any(is_put):
            analyzer = analyzer_for(self._recipe.language, self._recipe.user_words)
            self._builder = self._builder or SegmentBuilder(analyzer)
            keys, sequences, documents = (list(compress(items, is_put)) for items in changes)
            self._builder.add(keys, sequences, documents)  # type: ignore[arg-type]
        self._changed_keys.fromlist(changes.keys)
        self._is_put += bytes(is_put)
        self.sequence = changes.sequences[-1]

    def flush(self) -> None:
        """Write the applied changes as one new segment, and deletions in the older ones."""
        keys = np.array(self._changed_keys, np.int64)
        distinct, last_from_end = np.unique(keys[::-1], return_index=True)
        parts = [part.without_keys(distinct) for part in self._parts]
        if self._builder:
            is_last = np.zeros(len(keys), np.bool_)
            is_last[len(keys) - 1 - last_from_end] = True
            outdated = np.flatnonzero(~is_last[np.array(self._is_put, np.bool_)])
            # The analyser's tables are let go first, since writing takes the most memory.
            draft, self._builder = self._builder.finish(), None
            parts.append(self._written(draft).without_rows(outdated))
        self._changed_keys, self._is_put = array("q"), bytearray()
        self._keep(parts)

    def merge(self, parts: Sequence[LiveSegment]) -> LiveSegment:
        return self._written(merged(parts))

    def replace(self, sources: Sequence[LiveSegment], result: LiveSegment) -> None:
        """Put a merge's result in place of its sources, less what was deleted since it began."""
        now = {part.segment.entry: part for part in self._parts}
        still_live = []
        for source in sources:
            current = now.pop(source.segment.entry, None)
            live = current.live_mask() if current else np.zeros(source.segment.row_count, np.bool_)
            still_live.append(live[source.live_mask()])
        deleted = np.flatnonzero(~np.concatenate(still_live))
        self._keep([*now.values(), result.without_rows(deleted)])

    def publish(self) -> None:
        self.flush()
        # Large segments go first: they raise the bar that the others are pruned against.
        parts = sorted(self._parts, key=lambda part: -part.size)
        entries = [(part.segment.entry, part.deletions) for part in parts]
        manifest = Manifest(self._recipe, self.sequence, entries, secrets.token_hex(8))
        write_manifest(self._reader.folder, manifest)
        unused, self._seen = self._seen - manifest.file_names(), manifest.file_names()
        for name in unused:
            # Windows refuses while a reader has the file mapped. A later sweep removes it.
            with suppress(OSError):
                (self._reader.folder / name).unlink()

    def _keep(self, parts: list[LiveSegment]) -> None:
        self._seen.update(name for part in parts for name in _file_names(part))
        self._parts = [part for part in parts if part.size]

    def _written(self, draft: Draft) -> LiveSegment:
        folder = self._reader.folder
        return LiveSegment(folder, Segment(folder, draft.write(folder), self._reader.load_versions))


def _file_names(part: LiveSegment) -> list[str]:
    return [entry.name for entry in (part.segment.entry, part.deletions) if entry]
