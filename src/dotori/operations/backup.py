"""Copy all that a collection cannot make again into one file."""

import os
import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

from filelock import FileLock
from pydantic import Field
from xxhash import xxh3_64_hexdigest

from dotori.model.errors import InvalidRequest
from dotori.model.options import Options, UserPath
from dotori.model.protocols import Progress, silent
from dotori.operations.archive import pack
from dotori.operations.disk import explained, move, scratch
from dotori.operations.layout import BACKUPS_FOLDER
from dotori.operations.snapshot import snapshot

LOCK_FILE = "backup.lock"


class BackupRequest(Options):
    target: UserPath | None = None
    """A .zip file, or a folder for dated files. Unset, `backups` in the collection's folder."""
    overwrite: bool = False
    keep: Annotated[int, Field(ge=1)] | None = None
    """Delete all but this many of the collection's dated backups in the target folder."""


@dataclass(frozen=True)
class BackupReport:
    path: str
    size: int
    files: list[str]
    removed: list[str]
    """The old backups that `keep` deleted."""


def backup(folder: Path, request: BackupRequest, progress: Progress = silent) -> BackupReport:
    """Readers and writers carry on meanwhile. The file gets its name only when it is whole."""
    target = request.target or folder / BACKUPS_FOLDER
    with explained(f"{target} cannot be written"), FileLock(folder / LOCK_FILE):
        path = _dated_path(folder, target) if is_folder(target) else named_path(target, request)
        # Collections of one name may share a target folder, and must not share this one.
        own_name = f".dotori-backup-{xxh3_64_hexdigest(os.fsencode(folder.resolve()))}"
        with scratch(path.parent / own_name) as work, snapshot(folder, work, progress) as files:
            pack(archive := work / "archive", files, progress)
            archive.chmod(0o600)
            move(archive, path)
        others = [other for other in backups_in(folder, path.parent) if other != path]
        expired = others[request.keep - 1 :] if request.keep else []
        for old in expired:
            old.unlink()
        return BackupReport(str(path), path.stat().st_size, sorted(files), list(map(str, expired)))


def backups_in(folder: Path, target: Path | None = None) -> list[Path]:
    """A collection's dated backups, the latest first."""
    dated = re.compile(re.escape(_name(folder)) + r"-\d{8}T\d{6}\.\d{3}Z\.zip")
    paths = (target or folder / BACKUPS_FOLDER).glob("*.zip")
    return sorted((path for path in paths if dated.fullmatch(path.name)), reverse=True)


def is_folder(target: Path) -> bool:
    return target.is_dir() or not (target.suffix.lower() == ".zip" or target.exists())


def _dated_path(folder: Path, target: Path) -> Path:
    moment = f"{datetime.now(UTC):%Y%m%dT%H%M%S.%f}"[:-3]
    return target / f"{_name(folder)}-{moment}Z.zip"


def named_path(target: Path, request: BackupRequest) -> Path:
    if request.keep:
        raise InvalidRequest(f"--keep needs a folder of backups, and {target} names a file.")
    if target.exists() and not target.is_file():
        raise InvalidRequest(f"{target} is not a regular file. Name a file or a folder.")
    if target.exists() and not request.overwrite:
        raise InvalidRequest(f"{target} exists. Choose another name, or give --overwrite.")
    return target


def _name(folder: Path) -> str:
    return folder.resolve().name
