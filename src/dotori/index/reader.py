"""Follow the manifest, and keep the files that it names open."""

import os
import threading
import time
from pathlib import Path

from dotori.index.manifest import MANIFEST_FILE, parse_manifest, read_manifest_bytes
from dotori.index.segments.file import DamagedIndex
from dotori.index.segments.live import LiveSegment
from dotori.index.segments.segment import LoadVersions, Segment
from dotori.index.snapshot import IndexSnapshot

# A file's time is rounded, so a younger manifest could be replaced by one that has the same time.
_COARSEST_FILE_SECONDS = 2


class IndexReader:
    def __init__(self, folder: Path, load_versions: LoadVersions) -> None:
        self.folder = folder
        self.load_versions = load_versions
        self._manifest_path = str(folder / MANIFEST_FILE)
        self._latest: tuple[bytes, IndexSnapshot] | None = None
        self._settled: tuple[tuple[int, int, int], IndexSnapshot] | None = None
        self._lock = threading.Lock()

    def snapshot(self) -> IndexSnapshot:
        """The latest state that any process has published."""
        try:
            status = os.stat(self._manifest_path)  # noqa: PTH116 (every search pays for this)
        except FileNotFoundError:
            return self._read()
        version = status.st_mtime_ns, status.st_ino, status.st_size
        if (settled := self._settled) and settled[0] == version:
            return settled[1]
        is_settled = time.time() - status.st_mtime > _COARSEST_FILE_SECONDS
        snapshot = self._read()
        self._settled = (version, snapshot) if is_settled else None
        return snapshot

    def forget(self) -> None:
        """Let go of the files. Each closes once no results need it."""
        self._latest = self._settled = None

    def _read(self) -> IndexSnapshot:
        content = read_manifest_bytes(self._manifest_path)
        if (latest := self._latest) and latest[0] == content:
            return latest[1]
        with self._lock:
            while True:
                # Another thread may have opened it meanwhile, and a snapshot keeps caches.
                if (latest := self._latest) and latest[0] == content:
                    return latest[1]
                try:
                    self._latest = latest = content, self._open(content)
                    return latest[1]
                except DamagedIndex:
                    # A merge may have just removed the files of the manifest that we read.
                    if content == (content := read_manifest_bytes(self._manifest_path)):
                        raise

    def _open(self, content: bytes) -> IndexSnapshot:
        manifest = parse_manifest(content)
        latest = self._latest
        known = {part.segment.entry: part for part in latest[1].parts} if latest else {}
        parts = []
        for file, deletions in manifest.segments:
            part = known.get(file)
            if part is None or part.deletions != deletions:
                segment = part.segment if part else Segment(self.folder, file, self.load_versions)
                part = LiveSegment(self.folder, segment, deletions)
            parts.append(part)
        return IndexSnapshot(manifest, parts)
