"""What a vector index was made from, and the one file that says what it is now."""

import os
from pathlib import Path

from xxhash import xxh3_64_hexdigest

from dotori.index.manifest import MANIFEST_FILE
from dotori.index.segments.file import DamagedIndex, FileEntry
from dotori.model.documents import Document
from dotori.model.options import Options
from dotori.model.semantic import Pooling
from dotori.vectors.passages import Split, split

FORMAT = 1
"""Raise this when a file's layout changes. An index in another format is rebuilt."""

FUNCTION = "function:"
"""Starts the name of a model that is really the user's function."""


class Recipe(Options):
    """Everything that decides a document's vectors."""

    model: str | None = None
    pooling: Pooling = "mean"
    query_prefix: str = ""
    passage_prefix: str = ""
    passage_tokens: int = 256
    vector_field: str | None = None
    title: str = "title"
    fields: tuple[str, ...] | None = None
    skipped: tuple[str, ...] = ()
    """With no `fields`, all but these are read."""

    @property
    def signature(self) -> str:
        """Under one signature, one text always has one vector."""
        return f"{self.model} {self.pooling} {self.passage_tokens}"

    def reads(self, field: str) -> bool:
        named = any(field == n or field.startswith(f"{n}.") for n in self.fields or self.skipped)
        return named if self.fields else not named

    def split(self, document: Document) -> Split:
        return split(document, self.title, self.reads, self.passage_tokens)


class Edition(Options):
    """What the store remembers of an index, so that it can be rebuilt."""

    recipe: Recipe
    weight: float = 0.5
    """The vectors' calibrated share of a hybrid score."""
    calibrated_on: int = 0
    """How many documents there were then."""


class Manifest(Options):
    edition: Edition
    store: str
    sequence: int = 0
    """The index reflects the store up to this change."""
    fields: frozenset[str] = frozenset()
    """Those that went into the vectors."""
    segments: tuple[FileEntry, ...] = ()


def parse_manifest(content: bytes) -> Manifest:
    seal, _, body = content.partition(b" ")
    if seal != _seal(body):
        raise DamagedIndex(f"its {MANIFEST_FILE} is missing, damaged, or of another version")
    return Manifest.model_validate_json(body)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    body = manifest.model_dump_json().encode()
    unpublished = folder / f"{MANIFEST_FILE}.new"
    with unpublished.open("wb") as file:
        file.write(_seal(body) + b" " + body)
        file.flush()
        os.fsync(file.fileno())
    unpublished.replace(folder / MANIFEST_FILE)


def _seal(body: bytes) -> bytes:
    return xxh3_64_hexdigest(body, seed=FORMAT).encode()
