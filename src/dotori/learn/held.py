"""Copies of trained versions that experiments serve, out of reach of pruning and rollbacks."""

import shutil
from collections.abc import Collection
from pathlib import Path

from dotori.index.manifest import read_manifest_bytes
from dotori.index.segments.file import DamagedIndex
from dotori.learn.versions import MANIFEST_FILE, LiveModels, Manifest, Version, Versions
from dotori.model.errors import NotFound, StorageError

HELD_FOLDER = "held"


class HeldModels:
    """Each copy is a `models` folder of its own, whose only version is always live."""

    def __init__(self, collection: Path) -> None:
        self._versions = Versions(collection)
        self._folder = self._versions.folder / HELD_FOLDER

    def live_number(self) -> int | None:
        return next(reversed(self._kept()), None)

    def models(self, number: int) -> LiveModels:
        return LiveModels(self._folder / str(number))

    def hold(self, number: int) -> None:
        if self.models(number).current():
            return
        if number not in (kept := self._kept()):
            choice = f"Choose from: {', '.join(map(str, kept))}." if kept else "Run train first."
            raise NotFound(f"There is no model version {number}. {choice}")
        copy = Versions(self._folder / str(number))
        try:
            funnel = self._versions.load(kept[number])
            copy.folder.mkdir(parents=True, exist_ok=True)
            copy.promote(funnel)
        except (DamagedIndex, OSError) as cause:
            raise StorageError(f"Model version {number} cannot be copied: {cause}.") from None

    def make_live(self, number: int) -> None:
        """It comes back under a new number, so that a rollback undoes this."""
        if number != self.live_number():
            self.hold(number)
            if funnel := self.models(number).current():
                with self._versions.changing():
                    self._versions.promote(funnel)

    def release_all_but(self, numbers: Collection[int | None]) -> None:
        for copy in self._folder.glob("*"):
            if copy.name not in map(str, numbers):
                shutil.rmtree(copy, ignore_errors=True)

    def _kept(self) -> dict[int, Version]:
        content = read_manifest_bytes(str(self._versions.folder / MANIFEST_FILE))
        try:
            return {version.number: version for version in Manifest.parse(content).versions}
        except DamagedIndex:
            return {}
