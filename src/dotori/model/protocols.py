"""The narrow interfaces between layers."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from dotori.model.documents import Document, Encoded, WriteReport
from dotori.model.errors import InvalidRequest, Problem
from dotori.model.settings import Settings

Progress = Callable[[str, int, int | None], None]
"""Told the name of a stage, how much of it is done, and its size if that is known."""

OnProblem = Callable[[Problem], None]


def silent(stage: str, done: int, total: int | None) -> None:
    """The `Progress` that shows nothing."""


def progress_of(given: Progress | None) -> Progress:
    if not (given is None or callable(given)):
        raise InvalidRequest("progress is a function: progress(stage, done, total).")
    return given or silent


def handler_of(given: OnProblem | None) -> OnProblem | None:
    """It is checked before the first write, and not at the first bad record."""
    if not (given is None or callable(given)):
        raise InvalidRequest("on_problem is a function of one problem, such as problems.append.")
    return given


class Changes(NamedTuple):
    """Consecutive changes of the store, as parallel lists. A deletion's document is None."""

    keys: list[int]
    sequences: list[int]
    documents: list[Document | None]


class Store(Protocol):
    """The truth. Each id has a permanent key, and each change the next sequence number."""

    @property
    def identity(self) -> str:
        """Tells this store from any other, so that an index cannot follow the wrong one."""

    def sequence(self) -> int:
        """The number of the latest change."""

    def put(self, documents: Sequence[Encoded]) -> int:
        """Add or replace documents in one transaction, and count those that changed."""

    def revise(
        self, ids: Sequence[str], revise: Callable[[dict[str, Document]], Sequence[Encoded]]
    ) -> int:
        """Read documents and put what `revise` makes of them, with no write in between."""

    def delete(self, ids: Sequence[str]) -> int:
        """Leave tombstones, and count the documents that existed."""

    def get(self, ids: Sequence[str]) -> dict[str, Document]: ...

    def keys_of(self, ids: Sequence[str]) -> dict[str, int]:
        """The keys of those ids that have a document, or had one."""

    def documents(self) -> Iterator[Document]:
        """All of them, by key, as of one moment."""

    def versions(self, sequences: Sequence[int]) -> dict[int, Document]:
        """Documents as those changes wrote them. A replaced version stays for a while."""

    def changes(self, after: int) -> Changes:
        """The next batch of changes. Only the latest change of each key is kept."""

    def settings(self) -> Settings: ...

    def configure(self, changes: Mapping[str, Any]) -> Settings: ...

    def close(self) -> None: ...


class Destination(Protocol):
    """What loading files and crawling need of a collection."""

    @property
    def folder(self) -> Path: ...

    @property
    def settings(self) -> Settings: ...

    @property
    def fields(self) -> list[str]: ...

    def configure(self, changes: Mapping[str, Any]) -> Settings: ...

    def add(
        self, documents: Iterable[Mapping[str, Any]], *, on_problem: OnProblem | None = None
    ) -> WriteReport: ...

    def update(
        self, changes: Iterable[Mapping[str, Any]], *, on_problem: OnProblem | None = None
    ) -> WriteReport: ...

    def get(self, id: str | int) -> Document | None: ...

    def delete(self, ids: Iterable[str | int]) -> int: ...

    def __len__(self) -> int: ...
