"""Where a vector index is kept: in a folder, or in Solr."""

from collections.abc import Iterable
from typing import Protocol

from dotori.vectors.manifest import Edition
from dotori.vectors.segment import Rows
from dotori.vectors.snapshot import VectorSnapshot


class VectorWriting(Protocol):
    """Makes the state that follows a snapshot."""

    edition: Edition
    sequence: int
    dimensions: int

    def add(self, rows: Rows, sequence: int, fields: Iterable[str] = ()) -> None: ...

    def draft(self) -> VectorSnapshot:
        """The state so far, not yet published."""

    def publish(self) -> None: ...


class VectorHome(Protocol):
    def snapshot(self) -> VectorSnapshot | None:
        """The latest state that any process has published."""

    def after(self, base: VectorSnapshot) -> VectorWriting: ...

    def anew(self, edition: Edition, store: str) -> VectorWriting: ...

    def sweep(self) -> None:
        """Remove what crashes and earlier editions left. Nobody else may be writing."""

    def remove(self) -> None: ...

    def forget(self) -> None:
        """Let go of what is open."""
