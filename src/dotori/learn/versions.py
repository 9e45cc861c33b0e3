"""The trained versions in a collection's `models` folder. The last in the manifest is live."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import orjson
from filelock import FileLock, Timeout

from dotori.index.manifest import read_manifest_bytes
from dotori.index.segments.file import ArrayFile, DamagedIndex, FileEntry, write_file
from dotori.learn.packing import pack, unpack
from dotori.model.errors import InvalidRequest, NotFound, StorageError
from dotori.recommenders.features import FEATURES
from dotori.recommenders.funnel import Funnel

MODELS_FOLDER = "models"
MANIFEST_FILE = "manifest.json"
SUFFIX = "model"
KEPT_VERSIONS = 3

FORMAT = 1
"""Raise this when a model's fields, or the meaning of a feature, change."""

log = logging.getLogger("dotori")


class Version(NamedTuple):
    number: int
    file: FileEntry


class Manifest(NamedTuple):
    last_number: int = 0
    """A number is never used again, even after a rollback."""
    versions: tuple[Version, ...] = ()

    @classmethod
    def parse(cls, content: bytes) -> "Manifest":
        if not content:
            return cls()
        try:
            last, versions = orjson.loads(content)
            return cls(int(last), tuple(Version(n, FileEntry(*file)) for n, file in versions))
        except (TypeError, ValueError):
            raise DamagedIndex(f"{MANIFEST_FILE} is damaged") from None


class Versions:
    def __init__(self, collection: Path) -> None:
        self.folder = collection / MODELS_FOLDER

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Hold this through training or a rollback. Requests go on meanwhile."""
        try:
            self.folder.mkdir(exist_ok=True)
            with FileLock(self.folder / "training.lock", timeout=0):
                yield
        except Timeout:
            raise InvalidRequest(
                f"{self.folder.parent} is being trained already. Try again when that is done."
            ) from None
        except OSError as error:
            raise StorageError(
                f"The models in {self.folder} cannot be changed: {error}."
            ) from error

    def promote(self, funnel: Funnel) -> int:
        arrays: dict[str, Any] = {}
        facts = {"format": FORMAT, "features": FEATURES, "funnel": pack(funnel, arrays)}
        last, versions = self._manifest()
        new = Version(last + 1, write_file(self.folder, SUFFIX, facts, arrays))
        self._publish(Manifest(new.number, (*versions, new)[-KEPT_VERSIONS:]))
        return new.number

    def roll_back(self) -> int:
        last, versions = self._manifest()
        if len(versions) < 2:
            raise NotFound(
                f"There is no earlier version to go back to. The last {KEPT_VERSIONS} are kept."
            )
        try:
            self.load(versions[-2])
        except DamagedIndex as cause:
            raise StorageError(f"Version {versions[-2].number} is unusable: {cause}.") from None
        self._publish(Manifest(last, versions[:-1]))
        return versions[-2].number

    def load(self, version: Version) -> Funnel:
        file = ArrayFile(self.folder, version.file)
        if (file.facts["format"], file.facts["features"]) != (FORMAT, list(FEATURES)):
            raise DamagedIndex("another version of Dotori wrote them")
        funnel: Funnel = unpack(file.facts["funnel"], file)
        return funnel

    def _manifest(self) -> Manifest:
        try:
            return Manifest.parse(read_manifest_bytes(str(self.folder / MANIFEST_FILE)))
        except DamagedIndex:
            return Manifest()

    def _publish(self, manifest: Manifest) -> None:
        unpublished = self.folder / f"{MANIFEST_FILE}.new"
        with unpublished.open("wb") as file:
            file.write(orjson.dumps(manifest, default=list))
            file.flush()
            os.fsync(file.fileno())
        unpublished.replace(self.folder / MANIFEST_FILE)
        kept = {version.file.name for version in manifest.versions}
        for path in self.folder.glob(f"*.{SUFFIX}"):
            if path.name not in kept:
                with suppress(PermissionError):  # Windows keeps a file that is still mapped.
                    path.unlink()


class LiveModels:
    """Follows promotions and rollbacks, whichever process makes them."""

    def __init__(self, collection: Path) -> None:
        self._versions = Versions(collection)
        self._path = str(self._versions.folder / MANIFEST_FILE)
        self._loaded: tuple[bytes, Funnel | None] = b"", None
        self._loading = Lock()

    def current(self) -> Funnel | None:
        """None if nothing is trained, or if its file is unusable."""
        if read_manifest_bytes(self._path) != self._loaded[0]:
            with self._loading:
                while (content := read_manifest_bytes(self._path)) != self._loaded[0]:
                    self._loaded = content, self._load(content)
        return self._loaded[1]

    def _load(self, content: bytes) -> Funnel | None:
        try:
            versions = Manifest.parse(content).versions
            return self._versions.load(versions[-1]) if versions else None
        except DamagedIndex as cause:
            log.warning("The trained models are left unused: %s. Train again.", cause)
            return None
