"""Bring a collection back from a backup, wholly or not at all.

The backup is unpacked and tried inside the folder, which may be a mount point. One rename then
commits the restore. The steps after it can be repeated, so the next open finishes them.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from dotori.model.errors import InvalidRequest, StorageError
from dotori.model.options import Options, UserPath
from dotori.model.protocols import Progress, silent
from dotori.operations.archive import read_manifest, unpack
from dotori.operations.disk import explained, move, remove, scratch, sync_folder
from dotori.operations.layout import contents_of, databases_in
from dotori.store.cluster import is_clustered
from dotori.store.documents import STORE_FILE

LOCK_FILE = "restore.lock"
UNPACKING = ".restore-unpacking"
CLEARING = ".restore-clearing"
MOVING = ".restore-moving"


class RestoreRequest(Options):
    folder: UserPath
    backup: UserPath
    overwrite: bool = False


@dataclass(frozen=True)
class RestoreReport:
    documents: int
    created_at: datetime
    """When the backup was made."""
    files: list[str]


def restore(
    request: RestoreRequest, try_out: Callable[[Path], int], progress: Progress = silent
) -> RestoreReport:
    """`try_out` opens the unpacked collection, which builds its index, and counts its documents."""
    folder = request.folder
    with explained(f"{request.backup} cannot be restored to {folder}"):
        manifest = read_manifest(request.backup)
        if is_clustered(folder):
            raise InvalidRequest(
                f"{folder} is on a cluster. Restore to a new folder, and then migrate that one."
            )
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK_FILE):
            _swap_in(folder)
            _require_replaceable(folder, request.overwrite)
            with scratch(folder / UNPACKING) as unpacked:
                unpack(request.backup, manifest, unpacked, progress)
                documents = try_out(unpacked)
                sync_folder(unpacked)
                _require_replaceable(folder, request.overwrite)
                move(unpacked, folder / CLEARING)
            _swap_in(folder)
    return RestoreReport(documents, manifest.created_at, sorted(manifest.files))


def finish_restore(folder: Path) -> None:
    """Complete a restore that was committed, and then interrupted."""
    if (folder / CLEARING).exists() or (folder / MOVING).exists():
        with explained(f"The restore of {folder} cannot be finished"), FileLock(folder / LOCK_FILE):
            _swap_in(folder)


def _swap_in(folder: Path) -> None:
    if (folder / CLEARING).exists():
        for path in contents_of(folder):
            remove(path)
        move(folder / CLEARING, folder / MOVING)
    if (folder / MOVING).exists():
        for path in list((folder / MOVING).iterdir()):
            if path.suffix != ".lock":
                remove(folder / path.name)
                move(path, folder / path.name)
        remove(folder / MOVING)


def _require_replaceable(folder: Path, overwrite: bool) -> None:
    if not (contents := contents_of(folder)):
        return
    if not any((folder / sign).exists() for sign in (STORE_FILE, "index/manifest")):
        raise InvalidRequest(
            f"{folder} is not a collection, and its {contents[0].name} would be lost. "
            "Restore to another folder."
        )
    if not overwrite:
        raise InvalidRequest(
            f"{folder} holds a collection. Restore to another folder, or give --overwrite "
            "to replace it."
        )
    if any(map(is_open, databases_in(folder))):
        raise StorageError(
            f"{folder} is in use. Stop the server or program that has it open, and try again."
        )


def is_open(database: Path) -> bool:
    """Even an idle connection to a file in WAL mode denies others an exclusive lock."""
    # A damaged file is the usual reason to restore, and no obstacle.
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(database, timeout=0)) as probe:
        try:
            probe.execute("PRAGMA locking_mode = EXCLUSIVE")
            probe.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return False
