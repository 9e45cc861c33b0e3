"""A backup's file: a ZIP archive that lists its own contents."""

import os
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import orjson
from pydantic import BaseModel

from dotori.model.errors import NotFound, UnreadableFile
from dotori.model.protocols import Progress
from dotori.operations.disk import durable
from dotori.operations.layout import is_backed_up
from dotori.store.documents import STORE_FILE

FORMAT = 1
MANIFEST_FILE = "backup.json"

CHUNK_BYTES = 2**20

Source = Path | IO[bytes]

# zipfile meets a flipped bit with any of these, by where it lies.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError, OSError)


class Manifest(BaseModel):
    format: int = FORMAT
    version: str
    """Of the Dotori that made the backup."""
    created_at: datetime
    files: dict[str, int]
    """The size of each."""


def pack(path: Path, sources: Mapping[str, Source], progress: Progress) -> None:
    """The manifest comes last, since a file that is being written has no size until it is read."""
    created_at, sizes = datetime.now(UTC), dict.fromkeys(sources, 0)
    done, total = 0, sum(map(_size, sources.values()))
    with durable(path) as target, ZipFile(target, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, source in sources.items():
            with (
                source.open("rb") if isinstance(source, Path) else source as file,
                archive.open(name, "w", force_zip64=True) as member,
            ):
                while chunk := file.read(CHUNK_BYTES):
                    sizes[name] += member.write(chunk)
                    progress("Compressing", done := done + len(chunk), total)
        manifest = Manifest(version=version("dotori"), created_at=created_at, files=sizes)
        archive.writestr(MANIFEST_FILE, manifest.model_dump_json(indent=2))


def read_manifest(path: Path) -> Manifest:
    if not path.is_file():
        cause = "is a folder" if path.is_dir() else "does not exist"
        raise NotFound(f"{path} {cause}. Name the collection's folder, and then the backup's file.")
    with _reading(path) as archive:
        fields = dict(orjson.loads(archive.read(MANIFEST_FILE)))
        # Any of the databases may have a new format in a later feature release.
        is_later = _release(str(fields["version"])) > _release(version("dotori"))
        if is_later or fields["format"] != FORMAT:
            raise UnreadableFile(
                f"{path} was made by a newer Dotori ({fields['version']}, backup format "
                f"{fields['format']}). Upgrade Dotori to restore it."
            )
        manifest = Manifest.model_validate(fields)
        if STORE_FILE not in manifest.files or not all(map(is_backed_up, manifest.files)):
            raise BadZipFile("its files are not those of a collection")
        if any(archive.getinfo(name).file_size != size for name, size in manifest.files.items()):
            raise BadZipFile("a file in it has the wrong size")
        return manifest


def unpack(path: Path, manifest: Manifest, folder: Path, progress: Progress) -> None:
    """Each file's checksum is checked as it is read."""
    done, total = 0, sum(manifest.files.values())
    for name in manifest.files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with durable(folder / name) as file:
            for chunk in _chunks(path, name):
                done += file.write(chunk)
                progress("Unpacking", done, total)


def _chunks(path: Path, name: str) -> Iterator[bytes]:
    with _reading(path) as archive, archive.open(name) as member:
        while chunk := member.read(CHUNK_BYTES):
            yield chunk


@contextmanager
def _reading(path: Path) -> Iterator[ZipFile]:
    with path.open("rb") as file:
        try:
            with ZipFile(file) as archive:
                yield archive
        except _DAMAGE as error:
            cause = str(error).strip('"').partition("\n")[0] or "it is cut short"
            raise UnreadableFile(
                f"{path} is damaged, or is not a Dotori backup ({cause}). "
                "Nothing was changed. Copy it again, or use another backup."
            ) from None


def _size(source: Source) -> int:
    return (source.stat() if isinstance(source, Path) else os.fstat(source.fileno())).st_size


def _release(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:2]]
