"""Copies of trained versions that experiments serve, out of reach of pruning and rollbacks."""

from collections.abc import Collection
from pathlib import Path
from typing import Generic

from dotori.index.segments.file import DamagedIndex
from dotori.learn.kinds import Kind, Model
from dotori.learn.versions import LiveModels, Version, Versions
from dotori.model.errors import NotFound, StorageError

HELD_FOLDER = "held"


class HeldModels(Generic[Model]):
    """Each copy is a `models` folder of its own, whose only version is always live."""

    def __init__(self, collection: Path, kind: Kind[Model]) -> None:
        self._kind = kind
        self._versions = Versions(collection, kind)
        self._files = self._versions.files
        self._folder = self._versions.folder / HELD_FOLDER

    def live_number(self) -> int | None:
        return next(reversed(_kept(self._versions)), None)

    def models(self, number: int) -> LiveModels[Model]:
        return LiveModels(self._folder / str(number), self._kind, self._files)

    def hold(self, number: int) -> None:
        if self.models(number).current():
            return
        if number not in (kept := _kept(self._versions)):
            choice = f"Choose from: {', '.join(map(str, kept))}." if kept else "Run train first."
            raise NotFound(f"There is no {self._kind.name} version {number}. {choice}")
        try:
            _copy(self._versions, kept[number], self._copy_of(number))
        except (DamagedIndex, OSError) as cause:
            raise StorageError(f"Version {number} cannot be copied: {cause}.") from None

    def make_live(self, number: int) -> None:
        """It comes back under a new number, so that a rollback undoes this."""
        if number != self.live_number():
            self.hold(number)
            copy = self._copy_of(number)
            with self._versions.changing():
                _copy(copy, copy.manifest().versions[-1], self._versions)

    def release_all_but(self, numbers: Collection[int | None]) -> None:
        for copy in self._files.entries(self._folder):
            if copy.name not in map(str, numbers):
                self._files.remove(copy)

    def _copy_of(self, number: int) -> Versions[Model]:
        return Versions(self._folder / str(number), self._kind, self._files)


def _kept(versions: Versions[Model]) -> dict[int, Version]:
    return {version.number: version for version in versions.manifest().versions}


def _copy(source: Versions[Model], version: Version, target: Versions[Model]) -> None:
    model, (_, report) = source.load(version), source.record(version)
    target.folder.mkdir(parents=True, exist_ok=True)
    target.promote(model, report)
