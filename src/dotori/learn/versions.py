"""The trained versions in a collection's `models` folder. The last in a manifest is live."""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any, Generic, NamedTuple

import orjson
from filelock import Timeout

from dotori.index.manifest import read_manifest_bytes
from dotori.index.segments.file import ArrayFile, DamagedIndex, FileEntry, write_file
from dotori.learn.kinds import Kind, Model
from dotori.model.errors import InvalidRequest, NotFound, StorageError
from dotori.store.locks import lock_of
from dotori.store.shared import Files, files_of

MANIFEST_FILE = "manifest.json"
SUFFIX = "model"
KEPT_VERSIONS = 3
POLL_SECONDS = 1.0
"""How soon a machine of a cluster learns of what another has promoted."""

FORMAT = 2
"""Raise this when a model's fields, or the meaning of a feature, change."""
MANIFEST_FORMAT = 1

_FOREIGN = "another version of Dotori wrote them"

log = logging.getLogger("dotori")


class Version(NamedTuple):
    number: int
    file: FileEntry


class Manifest(NamedTuple):
    last_number: int = 0
    """A number is never used again, even after a rollback."""
    versions: tuple[Version, ...] = ()
    rolled_back: bool = False
    """Until the owner trains again, so that no unattended training undoes the rollback."""

    @classmethod
    def parse(cls, content: bytes) -> "Manifest":
        if not content:
            return cls()
        try:
            stored = orjson.loads(content)
            if stored["format"] != MANIFEST_FORMAT:
                raise DamagedIndex(_FOREIGN)
            versions = tuple(Version(int(n), FileEntry(*file)) for n, file in stored["versions"])
            return cls(int(stored["last_number"]), versions, bool(stored["rolled_back"]))
        except (KeyError, TypeError, ValueError):
            raise DamagedIndex(f"{MANIFEST_FILE} is damaged") from None

    def encoded(self) -> bytes:
        return orjson.dumps({"format": MANIFEST_FORMAT, **self._asdict()}, default=list)


class Versions(Generic[Model]):
    def __init__(self, collection: Path, kind: Kind[Model], files: Files | None = None) -> None:
        self.folder = collection / kind.folder
        self.kind = kind
        self.files = files or files_of(collection)
        self._collection = collection

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Hold this through training or a rollback. Requests go on meanwhile."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with lock_of(self._collection, f"{self.kind.folder}/training").acquire(blocking=False):
                yield
        except Timeout:
            raise InvalidRequest(
                f"{self._collection} is being trained already. Try again when that is done."
            ) from None
        except OSError as error:
            raise StorageError(
                f"The models in {self.folder} cannot be changed: {error}."
            ) from error

    def manifest(self) -> Manifest:
        """Empty if it is damaged."""
        self.files.fetch(self.folder / MANIFEST_FILE)
        try:
            return Manifest.parse(read_manifest_bytes(str(self.folder / MANIFEST_FILE)))
        except DamagedIndex:
            return Manifest()

    def promote(self, model: Model, report: Any) -> int:
        from dotori.learn.packing import pack
        from dotori.recommenders.features import FEATURES

        arrays: dict[str, Any] = {}
        facts = {"format": FORMAT, "features": FEATURES, "model": pack(model, arrays)}
        facts |= {"promoted": time.time(), "report": report}
        last, versions, _ = self.manifest()
        new = Version(last + 1, write_file(self.folder, SUFFIX, facts, arrays))
        self.files.publish(self.folder / new.file.name, self.folder / new.file.name)
        self._publish(Manifest(new.number, (*versions, new)[-KEPT_VERSIONS:]))
        return new.number

    def roll_back(self) -> int:
        """The number that is live then, or 0 if none is."""
        last, versions, _ = self.manifest()
        if len(versions) < 1 + self.kind.keeps_one:
            raise NotFound(
                f"There is no earlier version of the {self.kind.name} to go back to. "
                f"The last {KEPT_VERSIONS} are kept."
            )
        earlier = versions[:-1]
        try:
            if earlier:
                self.load(earlier[-1])
        except DamagedIndex as cause:
            raise StorageError(f"Version {earlier[-1].number} is unusable: {cause}.") from None
        self._publish(Manifest(last, earlier, rolled_back=True))
        return earlier[-1].number if earlier else 0

    def end_rollback(self) -> None:
        if (manifest := self.manifest()).rolled_back:
            self._publish(manifest._replace(rolled_back=False))

    def load(self, version: Version) -> Model:
        from dotori.learn.packing import unpack
        from dotori.recommenders.features import FEATURES

        file = self._open(version)
        if file.facts["features"] != list(FEATURES):
            raise DamagedIndex(_FOREIGN)
        model: Model = unpack(file.facts["model"], file)
        return model

    def record(self, version: Version) -> tuple[float, Any]:
        """When it was promoted, and the report of its training as JSON."""
        facts = self._open(version).facts
        return facts["promoted"], facts["report"]

    def _open(self, version: Version) -> ArrayFile:
        self.files.fetch(self.folder / version.file.name)
        file = ArrayFile(self.folder, version.file)
        if file.facts["format"] != FORMAT:
            raise DamagedIndex(_FOREIGN)
        return file

    def _publish(self, manifest: Manifest) -> None:
        unpublished = self.folder / f"{MANIFEST_FILE}.new"
        with unpublished.open("wb") as file:
            file.write(manifest.encoded())
            file.flush()
            os.fsync(file.fileno())
        self.files.publish(unpublished, self.folder / MANIFEST_FILE)
        kept = {version.file.name for version in manifest.versions}
        for path in self.files.entries(self.folder):
            if path.suffix == f".{SUFFIX}" and path.name not in kept:
                self.files.remove(path)


class LiveModels(Generic[Model]):
    """Follows promotions and rollbacks, whichever process makes them."""

    def __init__(self, collection: Path, kind: Kind[Model], files: Files | None = None) -> None:
        self._versions = Versions(collection, kind, files)
        self._path = str(self._versions.folder / MANIFEST_FILE)
        self._loaded: tuple[bytes, Model | None] = b"", None
        self._loading = Lock()
        self._poll_at = 0.0

    def current(self) -> Model | None:
        """None if nothing is trained, or if its file is unusable."""
        if time.monotonic() >= self._poll_at:
            self._versions.files.fetch(Path(self._path))
            self._poll_at = time.monotonic() + POLL_SECONDS
        if read_manifest_bytes(self._path) != self._loaded[0]:
            with self._loading:
                while (content := read_manifest_bytes(self._path)) != self._loaded[0]:
                    self._loaded = content, self._load(content)
        return self._loaded[1]

    def _load(self, content: bytes) -> Model | None:
        self._versions.files.prune(self._versions.folder)
        try:
            versions = Manifest.parse(content).versions
            return self._versions.load(versions[-1]) if versions else None
        except DamagedIndex as cause:
            name = self._versions.kind.name
            log.warning("The trained %s is left unused: %s. Train again.", name, cause)
            return None
