"""Follow logs as they grow, rotate and start over. A log is known by its content, not its name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import BinaryIO

from xxhash import xxh3_64_hexdigest

from dotori.ingest.folders.kinds import kind_of
from dotori.ingest.folders.names import Names
from dotori.ingest.folders.report import FolderReport
from dotori.ingest.folders.scan import Found, Scan, shown
from dotori.ingest.logs import Entry, read_entries
from dotori.model.documents import Document
from dotori.model.errors import UnreadableFile
from dotori.store.sources import Log, Sources, stamp_of
from dotori.tables.text import open_bytes

SAMPLE_BYTES = 1_024
ROTATION = re.compile(r"((?<=\D)\.\d{1,3})?(\.gz)?$")


class Logs:
    """One run: `plan`, then `documents` for each file that is due, then `save`."""

    def __init__(self, sources: Sources, names: Names, report: FolderReport) -> None:
        self._sources = sources
        self._names = names
        self._report = report
        self._known = {log.name: log for log in sources.logs()}
        self._due: dict[Path, Log] = {}

    def plan(self, root: Path, scan: Scan) -> list[Found]:
        """The files to read, the oldest first."""
        files = [found for found in scan.files if found.kind == "log"]
        siblings = _siblings(root) if files and files[0].path == root else []
        stamps = {(log.path, log.stamp): log for log in self._known.values()}
        touched, displaced = [], dict(self._known)
        for found in [*siblings, *files]:
            if log := stamps.get((found.path, stamp_of(found.status))):
                self._report.unchanged += displaced.pop(log.name).entries
            else:
                touched.append(found)
        touched.sort(key=lambda found: found.status.st_mtime_ns)
        for found in touched:
            if log := _match(found.path, list(displaced.values())):
                self._due[found.path] = displaced.pop(log.name)
            elif found not in siblings and found.status.st_size:
                self._due[found.path] = self._new_log(found.path)
        return [found for found in touched if found.path in self._due]

    def documents(self, found: Found) -> Iterator[Document]:
        path, before = found.path, self._due[found.path]
        name, saved = self._names.name(path), datetime.fromtimestamp(found.status.st_mtime)
        entries, settled, last, length = before.settled, before.settled, None, before.length
        warnings: dict[str, int] = {}
        try:
            with open_bytes(path) as stream:
                for entry in read_entries(stream, before.offset, before.line, saved):
                    yield _document(before.name, name, entry)
                    if entries >= before.entries:
                        self._report.added += 1
                    elif entry.end > before.length:
                        self._report.changed += 1
                    else:
                        self._report.unchanged += 1
                    # An unfinished line may turn out to belong to the entry before it.
                    if entry.has_whole_line:
                        last, settled = entry, entries
                    entries, length = entries + 1, entry.end
                    if entry.warning:
                        warnings.setdefault(entry.warning, entry.line)
                digest = _digest(stream, length := min(length, stream.tell()))
        except UnreadableFile as error:
            self._report.note(shown(path), shown(str(error).replace(str(path), "it", 1)))
            del self._due[path]
            return
        for warning, line in warnings.items():
            self._report.note(f"{shown(path)}, line {line:,}", warning)
        self._report.unchanged += before.settled
        offset, line = (last.start, last.line) if last else (before.offset, before.line)
        stamp = stamp_of(found.status)
        self._due[path] = Log(
            path, before.name, stamp, digest, length, offset, line, settled, entries
        )

    def save(self) -> None:
        self._sources.save(logs=self._due.values())

    def _new_log(self, path: Path) -> Log:
        """Each new start gets a name of its own, so that it replaces no earlier entry."""
        first = ROTATION.sub("", self._names.name(path), count=1)
        names = (first if number == 1 else f"{first}~{number}" for number in count(1))
        log = Log(path, next(name for name in names if name not in self._known))
        self._known[log.name] = log
        return log


def _document(log: str, path: str, entry: Entry) -> Document:
    document = {"id": f"{log}:{entry.line}", "type": "log", "path": path, "line": entry.line}
    if entry.timestamp:
        document["timestamp"] = document["date"] = entry.timestamp
    if entry.level:
        document["level"] = entry.level
    return document | {"text": entry.text}


def _siblings(path: Path) -> list[Found]:
    """Where rotation may have moved the last lines of a log."""
    with suppress(OSError):
        return [
            Found(other, "log", other.stat())
            for other in path.parent.iterdir()
            if other != path and other.name.startswith(path.stem)
            if kind_of(other) == "log" and other.is_file()
        ]
    return []


def _match(path: Path, logs: list[Log]) -> Log | None:
    """The log that a file continues: its own, or else one that has left its file."""
    nearby = [
        log for log in logs if log.path == path or (log.length and log.path.parent == path.parent)
    ]
    for log in sorted(nearby, key=lambda log: (log.path != path, -log.length)):
        if _holds(path, log) and (log.path == path or not _holds(log.path, log)):
            return log
    return None


def _holds(path: Path, log: Log) -> bool:
    with suppress(UnreadableFile), open_bytes(path) as stream:
        # Seeking in a gzipped file unpacks it, so the start is compared first.
        same_start = log.digest.startswith(_sample(stream, 0, log.length))
        return same_start and _digest(stream, log.length) == log.digest
    return False


def _digest(stream: BinaryIO, length: int) -> str:
    return _sample(stream, 0, length) + _sample(stream, max(length - SAMPLE_BYTES, 0), length)


def _sample(stream: BinaryIO, start: int, end: int) -> str:
    stream.seek(start)
    return xxh3_64_hexdigest(stream.read(min(end - start, SAMPLE_BYTES)))
