"""A vector index on disk: reading its latest state, and writing the next one."""

import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from dotori.index.manifest import MANIFEST_FILE, read_manifest_bytes
from dotori.index.segments.file import DamagedIndex
from dotori.vectors.manifest import Edition, Manifest, parse_manifest, write_manifest
from dotori.vectors.segment import Rows, Segment, superseded
from dotori.vectors.snapshot import VectorSnapshot

FLUSH_NUMBERS = 2**27
"""A merge makes segments of up to twice this, which bounds the memory that writing takes."""


class VectorFolder:
    """Implements `VectorHome`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._manifest_path = str(path / MANIFEST_FILE)
        self._latest: tuple[bytes, VectorSnapshot] | None = None

    def snapshot(self) -> VectorSnapshot | None:
        content = read_manifest_bytes(self._manifest_path)
        while content:
            if (latest := self._latest) and latest[0] == content:
                return latest[1]
            try:
                self._latest = content, self._open(parse_manifest(content))
            except DamagedIndex:
                # A merge may have just removed the files of the manifest that we read.
                if content == (content := read_manifest_bytes(self._manifest_path)):
                    raise
        return None

    def after(self, base: VectorSnapshot) -> "VectorWriter":
        return VectorWriter(self, base)

    def anew(self, edition: Edition, store: str) -> "VectorWriter":
        return self.after(VectorSnapshot(Manifest(edition=edition, store=store), []))

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)

    def sweep(self) -> None:
        latest = self.snapshot()
        used = {entry.name for entry in latest.manifest.segments} if latest else set()
        _remove(path for path in self.path.glob("*.vectors") if path.name not in used)

    def forget(self) -> None:
        self._latest = None

    def _open(self, manifest: Manifest) -> VectorSnapshot:
        known = {s.entry: s for s in self._latest[1].segments} if self._latest else {}
        segments = [known.get(entry) or Segment(self.path, entry) for entry in manifest.segments]
        return VectorSnapshot(manifest, segments)


class VectorWriter:
    """Implements `VectorWriting`. Readers see nothing until `publish`."""

    def __init__(self, folder: VectorFolder, base: VectorSnapshot) -> None:
        self._path = folder.path
        self._path.mkdir(parents=True, exist_ok=True)
        self.edition = base.manifest.edition
        self.sequence = base.manifest.sequence
        self.dimensions = base.dimensions
        self._store = base.manifest.store
        self._fields = set(base.manifest.fields)
        self._segments = list(base.segments)
        self._pending: list[Rows] = []
        self._pending_numbers = 0
        self._merged: list[Segment] = []

    def add(self, rows: Rows, sequence: int, fields: Iterable[str] = ()) -> None:
        self.sequence = sequence
        self._fields.update(fields)
        if len(rows.keys):
            self.dimensions = rows.codes.coarse.shape[1]
        self._pending.append(rows)
        self._pending_numbers += rows.codes.coarse.size
        if self._pending_numbers >= FLUSH_NUMBERS:
            self._flush()

    def draft(self) -> VectorSnapshot:
        """The state so far, on disk but not yet published."""
        self._flush()
        manifest = Manifest(
            edition=self.edition,
            store=self._store,
            sequence=self.sequence,
            fields=frozenset(self._fields),
            segments=tuple(segment.entry for segment in self._segments),
        )
        return VectorSnapshot(manifest, list(self._segments))

    def publish(self) -> None:
        write_manifest(self._path, self.draft().manifest)
        _remove(self._path / segment.entry.name for segment in self._merged)
        self._merged.clear()

    def _flush(self) -> None:
        """New rows absorb the segments of about their own size, so there are only a few."""
        if not self._pending:
            return
        rows = Rows.joined(self._pending)
        self._pending, self._pending_numbers = [], 0
        while self._segments and _absorbs(rows, self._segments[-1]):
            self._merged.append(self._segments.pop())
            rows = Rows.joined([self._merged[-1].rows(), rows])
        self._segments.append(Segment.write(self._path, rows))


def _absorbs(rows: Rows, segment: Segment) -> bool:
    if len(segment.changed) > 2 * len(rows.changed):
        return False
    staying = np.count_nonzero(~superseded([segment, rows])[0])
    return bool(rows.codes.coarse.size + staying * segment.dimensions <= 2 * FLUSH_NUMBERS)


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()
