"""The one file that says what the index is. Replacing it publishes a new state at once."""

import os
from pathlib import Path
from typing import NamedTuple

import orjson
from xxhash import xxh3_64_hexdigest

from dotori.analysis.analyzer import VERSION as ANALYSIS_VERSION
from dotori.index.segments.file import DamagedIndex, FileEntry

MANIFEST_FILE = "manifest"

FORMAT = 6
"""Raise this when a file's layout changes. An index in another format is rebuilt from the store."""


class Recipe(NamedTuple):
    """What an index was made from. A change to any of it calls for a rebuild."""

    store: str
    language: str
    user_words: tuple[str, ...]


class Manifest(NamedTuple):
    recipe: Recipe
    sequence: int
    """The index reflects the store up to this change."""
    segments: list[tuple[FileEntry, FileEntry | None]]
    """Each with its deletions."""
    stamp: str
    """New at each publication, so that one with the same files still wakes the readers."""

    def file_names(self) -> set[str]:
        return {entry.name for pair in self.segments for entry in pair if entry}


def read_manifest_bytes(path: str) -> bytes:
    """Empty if there is none. Every search calls this, so it goes straight to the system."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except FileNotFoundError:
        return b""
    try:
        return os.read(descriptor, os.fstat(descriptor).st_size)
    finally:
        os.close(descriptor)


def parse_manifest(content: bytes) -> Manifest:
    checksum, _, body = content.partition(b" ")
    if checksum != xxh3_64_hexdigest(body).encode():
        raise DamagedIndex(
            f"the {MANIFEST_FILE} {'fails its checksum' if content else 'is missing'}"
        )
    versions, *rest = orjson.loads(body)
    if versions != [FORMAT, ANALYSIS_VERSION]:
        raise DamagedIndex("another version of Dotori wrote it")
    (store, language, user_words), sequence, segments, stamp = rest
    return Manifest(
        Recipe(store, language, tuple(user_words)),
        sequence,
        [(FileEntry(*file), deletions and FileEntry(*deletions)) for file, deletions in segments],
        stamp,
    )


def write_manifest(folder: Path, manifest: Manifest) -> None:
    body = orjson.dumps([[FORMAT, ANALYSIS_VERSION], *manifest], default=list)
    unpublished = folder / f"{MANIFEST_FILE}.new"
    with unpublished.open("wb") as file:
        file.write(xxh3_64_hexdigest(body).encode() + b" " + body)
        file.flush()
        os.fsync(file.fileno())
    unpublished.replace(folder / MANIFEST_FILE)
