"""A collection, as its users call it."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, Self

from dotori.indexing.writes import Write
from dotori.model.documents import Document, WriteReport, as_id
from dotori.model.errors import NotFound
from dotori.model.protocols import OnProblem
from dotori.model.settings import Settings
from dotori.store.documents import STORE_FILE, SqliteStore


def open(folder: str | PathLike[str], *, create: bool = True) -> "Collection":
    """Open the collection in a folder."""
    path = Path(folder)
    if not create and not (path / STORE_FILE).exists():
        raise NotFound(f"{path} is not a collection. Create it with: dotori add {path} FILE")
    path.mkdir(parents=True, exist_ok=True)
    return Collection(path)


class Collection:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._store = SqliteStore(folder)

    @property
    def settings(self) -> Settings:
        return self._store.settings()

    def configure(self, changes: Mapping[str, Any]) -> Settings:
        return self._store.configure(changes)

    def add(
        self, documents: Iterable[Mapping[str, Any]], *, on_problem: OnProblem | None = None
    ) -> WriteReport:
        return Write(self._store, lambda: None, on_problem).add(documents)

    def update(
        self, changes: Iterable[Mapping[str, Any]], *, on_problem: OnProblem | None = None
    ) -> WriteReport:
        return Write(self._store, lambda: None, on_problem).update(changes)

    def delete(self, ids: Iterable[str | int]) -> int:
        return Write(self._store, lambda: None).delete(ids)

    def get(self, id: str | int) -> Document | None:
        return self._store.get([as_id(id)]).get(as_id(id))

    def __len__(self) -> int:
        count = after = 0
        while (changes := self._store.changes(after)).keys:
            count += sum(document is not None for document in changes.documents)
            after = changes.sequences[-1]
        return count

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
