"""Copy files that other processes are writing, without making them wait."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from dotori.model.errors import StorageError
from dotori.model.page import PICTURES_FOLDER
from dotori.model.protocols import Progress
from dotori.operations.archive import Source
from dotori.operations.layout import KEPT_FOLDERS, MODELS_FOLDER, databases_in, files_below
from dotori.store.cluster import Cluster, cluster_of
from dotori.store.sql import BUSY_SECONDS
from dotori.store.sqlite import check_copy, explaining

PAGES_PER_STEP = 1_024
MODEL_ATTEMPTS = 100


@contextmanager
def snapshot(folder: Path, scratch: Path, progress: Progress) -> Iterator[dict[str, Source]]:
    """The files to back up, by name."""
    if cluster := cluster_of(folder):
        yield _download(cluster, scratch, progress)
        return
    # Models come first, so that none was trained on more than the databases hold.
    with _open_models(folder / MODELS_FOLDER) as models:
        copies = _copy_databases(folder, scratch, progress)
        # A copy of a damaged file must not pass for a backup, and push out the good ones.
        for copy in copies:
            check_copy(copy, folder / copy.name)
        pictures = {path: path for path in files_below(folder / PICTURES_FOLDER)}
        files: dict[Path, Source] = {**models, **pictures, **{folder / c.name: c for c in copies}}
        yield {path.relative_to(folder).as_posix(): source for path, source in files.items()}


def _download(cluster: Cluster, scratch: Path, progress: Progress) -> dict[str, Source]:
    """A cluster's backup is that of an embedded collection, so it can be restored anywhere."""
    from dotori.store.postgres import transfer

    with transfer.pinned(cluster) as moment:
        moment.copy_out(scratch, KEPT_FOLDERS, progress)
    return {path.relative_to(scratch).as_posix(): path for path in files_below(scratch)}


def _copy_databases(folder: Path, scratch: Path, progress: Progress) -> list[Path]:
    with ExitStack() as opened:
        # Each transaction pins a moment, and all begin before the first slow copy does.
        sources = {path: opened.enter_context(_pinned(path)) for path in databases_in(folder)}
        for path, source in sources.items():
            _copy(source, scratch / path.name, progress)
    return [scratch / path.name for path in sources]


@contextmanager
def _pinned(path: Path) -> Iterator[sqlite3.Connection]:
    with explaining(path), closing(sqlite3.connect(path, timeout=BUSY_SECONDS)) as connection:
        connection.execute("BEGIN")
        connection.execute("SELECT count(*) FROM sqlite_schema").fetchone()
        yield connection


def _copy(source: sqlite3.Connection, path: Path, progress: Progress) -> None:
    def copied(status: int, remaining: int, total: int) -> None:
        progress(f"Copying {path.name}", total - remaining, total)

    with explaining(path), closing(sqlite3.connect(path)) as copy:
        copy.execute("PRAGMA synchronous = OFF")
        source.backup(copy, pages=PAGES_PER_STEP, progress=copied)


@contextmanager
def _open_models(folder: Path) -> Iterator[dict[Path, IO[bytes]]]:
    """Training replaces files, and an open file outlives its name. So open them all at once."""
    for _ in range(MODEL_ATTEMPTS):
        with ExitStack() as opened:
            files: dict[Path, IO[bytes]] = {}
            is_whole = False
            with suppress(FileNotFoundError):
                files = {
                    path: opened.enter_context(path.open("rb")) for path in files_below(folder)
                }
                is_whole = list(files) == files_below(folder) and all(
                    os.path.samestat(path.stat(), os.fstat(file.fileno()))
                    for path, file in files.items()
                )
            if is_whole:
                yield files
                return
    raise StorageError(f"The models in {folder} keep changing. Back up when training is done.")
