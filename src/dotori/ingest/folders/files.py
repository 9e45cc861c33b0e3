"""Bring the documents of a path's files up to date, one document for each file."""

import os
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from dotori.ingest.folders.kinds import extract, read_content
from dotori.ingest.folders.links import file_links
from dotori.ingest.folders.names import Names
from dotori.ingest.folders.report import FolderReport
from dotori.ingest.folders.scan import Found, Scan, shown
from dotori.model.documents import ANCHORS, LINKS, Document, encode, renamed
from dotori.model.errors import InvalidDocument, UnreadableFile
from dotori.model.protocols import Destination
from dotori.store.sources import FileLinks, SourceFile, Sources, stamp_of


class Files:
    """One run: `plan`, then `documents` for each file that is due, then `save`."""

    def __init__(
        self, destination: Destination, sources: Sources, names: Names, report: FolderReport
    ) -> None:
        self._destination = destination
        self._sources = sources
        self._names = names
        self._report = report
        self._known = {file.path: file for file in sources.files()}
        self._due: dict[Path, SourceFile] = {}
        self._links: dict[str, FileLinks] = {}
        settings = destination.settings
        self._role_names = {"title": settings.title, "url": settings.url}

    def plan(self, root: Path, scan: Scan) -> list[Found]:
        """Remove the documents of the files that are gone, and return the files to read."""
        found = {file.path: file for file in scan.files if file.kind != "log"}
        wanted = {path: self._names.id_and_url(path) for path in found}
        gone = self._gone(root, scan, found)
        gone += [
            file for path, file in self._known.items() if wanted.get(path, [file.id])[0] != file.id
        ]
        self._remove(gone, {id for id, _ in wanted.values()})
        owners = {file.id: path for path, file in self._known.items()}
        for path, (id, url) in wanted.items():
            if (owner := owners.setdefault(id, path)) != path and os.path.lexists(owner):
                self._report.note(shown(path), f'its id, "{id}", is that of {shown(owner)}.')
                continue
            status = found[path].status
            known = self._known.get(path)
            if (
                known
                and (known.url, known.stamp) == (url, stamp_of(status))
                and self._stands(known)
            ):
                continue
            current = SourceFile(path, id, url, str(status.st_dev))
            self._due[path] = known._replace(stamp=None) if known and known.url == url else current
        # Noted before they are written, so that an interrupted run leaves no stray document.
        self._sources.save(files=(file._replace(digest=None) for file in self._due.values()))
        return [found[path] for path in self._due]

    def documents(self, found: Found) -> Iterator[Document]:
        """The file's document, unless it is unchanged or cannot be read."""
        path = found.path
        file = self._due[path]._replace(device=str(found.status.st_dev), problem=None, linkage=None)
        stored = self._destination.get(file.id)
        try:
            content = read_content(path, found.kind)
            # The stamp comes after the content, so that a file that was locked is tried again.
            file = file._replace(stamp=stamp_of(found.status))
            if (digest := xxh3_128_hexdigest(content)) == file.digest and stored:
                self._report.unchanged += 1
            else:
                yield self._document(file, found, content, stored or {})
                file = file._replace(digest=digest)
                self._report.added += not stored
                self._report.changed += bool(stored)
        except (UnreadableFile, InvalidDocument, OSError) as error:
            file = file._replace(problem=shown(str(error).replace(str(path), "it", 1)))
            self._report.note(shown(path), str(file.problem))
        self._due[path] = file

    def save(self) -> None:
        self._sources.save(files=self._due.values(), links=self._links)

    def _document(
        self, file: SourceFile, found: Found, content: bytes, stored: Document
    ) -> Document:
        extracted = extract(content, found.kind, file.url)
        name = self._names.name(file.path)
        document = extracted.document(file.id, file.url) | {"path": name}
        document.setdefault("title", name.rpartition("/")[2])
        if "date" not in document:
            saved = datetime.fromtimestamp(max(int(found.status.st_mtime), 0), UTC)
            document["date"] = document["modified"] = saved.isoformat()
        # These seldom change with an edit, so keeping them spares a second write.
        document |= {field: stored[field] for field in (LINKS, ANCHORS) if field in stored}
        document = renamed(document, self._role_names)
        encode(document)
        *_, outermost = self._names.roots_of(file.path)
        self._links[file.id] = file_links(extracted, outermost.path.as_uri())
        return document

    def _stands(self, file: SourceFile) -> bool:
        """Report an untouched file as it was last time, unless its document has been deleted."""
        if file.problem:
            self._report.note(shown(file.path), file.problem)
            return True
        is_stored = self._destination.get(file.id) is not None
        self._report.unchanged += is_stored
        return is_stored

    def _gone(self, root: Path, scan: Scan, found: dict[Path, Found]) -> list[SourceFile]:
        gone, blind_spots = [], set()
        for path, file in self._known.items():
            if path in found or not path.is_relative_to(root):
                continue
            # What was added by its own name stays, even if this folder's rules ignore it.
            if next(self._names.roots_of(path)).path != root and not _is_deleted(path):
                continue
            if blind_spot := scan.blind_spot(file):
                blind_spots.add(blind_spot)
            else:
                gone.append(file)
        for folder in sorted(blind_spots):
            self._report.note(
                shown(folder),
                "it is empty or unreadable, perhaps unmounted, so its documents were kept. If its "
                "files are gone for good, put any file in it, such as .keep, and add it again.",
            )
        return gone

    def _remove(self, gone: list[SourceFile], wanted_ids: set[str]) -> None:
        if not gone:
            return
        # A file whose name was only respelled, as by a copy from macOS, keeps its document.
        self._report.removed += self._destination.delete({file.id for file in gone} - wanted_ids)
        self._sources.forget([file.id for file in gone])
        for file in gone:
            del self._known[file.path]


def _is_deleted(path: Path) -> bool:
    try:
        path.lstat()
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False
