"""One run over a folder or a file."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from dotori.ingest.folders.files import Files
from dotori.ingest.folders.links import relink
from dotori.ingest.folders.logs import Logs
from dotori.ingest.folders.names import Names
from dotori.ingest.folders.report import FolderReport
from dotori.ingest.folders.scan import Scan, shown
from dotori.model.documents import Document
from dotori.model.errors import InvalidRequest, UnreadableFile
from dotori.model.protocols import Destination, Progress, silent
from dotori.store.locks import lock_of
from dotori.store.sources import Sources


def load_files(
    destination: Destination, path: Path, base_url: str | None = None, progress: Progress = silent
) -> FolderReport:
    """Add what is new below `path`, replace what changed, and remove what is gone.

    A `base_url` is remembered for later runs, until another is given. "" drops it.
    """
    folder = destination.folder.resolve()
    with lock_of(folder, "sources"), closing(Sources(folder)) as sources:
        root, scan = _scan(path, folder, progress)
        report = FolderReport(problems=scan.problems)
        names = Names(sources, root, base_url)
        files, logs = Files(destination, sources, names, report), Logs(sources, names, report)
        due = [(files.documents, found) for found in files.plan(root, scan)]
        due += [(logs.documents, found) for found in logs.plan(root, scan)]

        def documents() -> Iterator[Document]:
            for done, (read, found) in enumerate(due, start=1):
                yield from read(found)
                progress("Reading files", done, len(due))

        if due:
            destination.add(documents(), on_problem=report.problems.append)
            files.save()
            logs.save()
        if sources.links_are_due():
            progress("Linking files", 0, None)
            relink(destination, sources, report.problems.append)
        return report


def _scan(path: Path, collection: Path, progress: Progress) -> tuple[Path, Scan]:
    try:
        path.stat()
        if (root := path.resolve()) == collection:
            raise InvalidRequest(
                f"{shown(path)} is the collection itself. Give the collection a folder of its own."
            )
        if not (root.is_dir() or root.is_file()):
            raise UnreadableFile(f"{shown(path)} is not a regular file. Save it to a file first.")
        return root, Scan(root, collection, progress)
    except OSError as error:
        raise UnreadableFile(f"{shown(path)} cannot be read: {error.strerror}.") from None
