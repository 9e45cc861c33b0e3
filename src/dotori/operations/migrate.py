"""Move a collection from its folder to a cluster, or back.

All is copied first. Then one rename of `cluster.json` decides where the collection is, and only
after that is the old copy removed. So wherever this stops, one whole copy serves.
"""

import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from dotori.model.errors import DotoriError, InvalidRequest, NotFound, StorageError
from dotori.model.protocols import Progress
from dotori.operations.disk import durable, explained, move, remove, scratch
from dotori.operations.layout import (
    DERIVED,
    MODELS_FOLDER,
    SHARED_FOLDERS,
    TASKS_FOLDER,
    files_below,
)
from dotori.operations.migrate_request import MigrateReport, MigrateRequest
from dotori.operations.restore import finish_restore, is_open
from dotori.store.catalog import DATABASES
from dotori.store.cluster import CLUSTER_FILE, Cluster, cluster_of, is_clustered, point
from dotori.store.documents import STORE_FILE

LOCK_FILE = "migrate.lock"
OUTBOUND = ".migrating-to-cluster"
INBOUND = ".migrating-from-cluster"
TOKEN_FILE = "token"

log = logging.getLogger("dotori")


class Indexes(NamedTuple):
    reach: Callable[[Cluster], None]
    """Fail if it does not answer, which is better known before a long copy."""
    build: Callable[[Path], int]
    """Open the collection in a folder, which indexes it, and count its documents."""
    drop: Callable[[Cluster, Path], None]
    """Given a folder that names the cluster."""


def migrate(request: MigrateRequest, indexes: Indexes, progress: Progress) -> MigrateReport:
    folder, cluster = request.folder.absolute(), None if request.embedded else request.cluster()
    if not (cluster or is_clustered(folder) or (folder / STORE_FILE).exists()):
        raise NotFound(f"{request.folder} is not a collection.")
    with explained(f"{folder} cannot be migrated"):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / LOCK_FILE):
            finish_restore(folder)
            migration = _Migration(folder, indexes, progress)
            migration.tidy()
            try:
                moved = migration.to_cluster(cluster) if cluster else migration.to_folder()
            except DotoriError:
                with suppress(DotoriError):
                    migration.tidy()
                raise
            migration.tidy()
    return MigrateReport(cluster.store if cluster else None, indexes.build(folder), moved)


class _Migration:
    def __init__(self, folder: Path, indexes: Indexes, progress: Progress) -> None:
        self._folder = folder
        self._indexes = indexes
        self._progress = progress

    def to_cluster(self, cluster: Cluster) -> bool:
        from dotori.store.postgres import Schema, transfer

        folder, schema, work = self._folder, Schema(cluster), self._folder / OUTBOUND
        if current := cluster_of(folder):
            if (current.store, current.name) != (cluster.store, cluster.name):
                raise InvalidRequest(
                    f'{folder} is "{current.name}" on {current.store}. To move it on, '
                    "first bring it back with --embedded."
                )
            self._indexes.reach(cluster)
            point(folder, current.model_copy(update=cluster.model_dump(exclude_none=True)))
            return False
        has_contents = (folder / STORE_FILE).exists()
        owned = (*DATABASES, *DERIVED, *SHARED_FOLDERS)
        if not has_contents and (names := [name for name in owned if (folder / name).exists()]):
            raise InvalidRequest(
                f"{folder} is not a collection, and its {names[0]} would be lost. "
                "Choose another folder."
            )
        origin = schema.origin()
        if origin is not None and (has_contents or origin != "0"):
            raise InvalidRequest(
                f'{cluster.store} has a collection "{cluster.name}" already. Choose another '
                "--name or, to serve that one here, migrate a new folder once it is whole."
            )
        self._indexes.reach(cluster)
        before = self._unused_contents()
        work.mkdir()
        with durable(work / TOKEN_FILE) as file:
            file.write(b"%d" % (token := 1 + secrets.randbits(62)))
        point(work, cluster)
        if origin is None:
            schema.create(token)
            paths = [path for name in SHARED_FOLDERS for path in files_below(folder / name)]
            transfer.copy_in(cluster, folder, paths, self._progress)
        self._indexes.build(work)
        if self._unused_contents() != before:
            raise StorageError(f"{folder} changed meanwhile, and stays embedded. Migrate it again.")
        move(work / CLUSTER_FILE, folder / CLUSTER_FILE)
        return has_contents

    def to_folder(self) -> bool:
        if not (cluster := cluster_of(folder := self._folder)):
            return False
        from dotori.store.postgres import transfer

        with scratch(folder / INBOUND / "copy") as copy:
            with transfer.freezing(cluster) as moment:
                moment.copy_out(copy, SHARED_FOLDERS, self._progress)
                self._remove_embedded_files()
            for name in (MODELS_FOLDER, TASKS_FOLDER):
                remove(folder / name)
                move(copy / name, folder / name)
            # Some pictures may be this folder's alone, so those are added to and not replaced.
            for path in files_below(copy):
                target = folder / path.relative_to(copy)
                target.parent.mkdir(parents=True, exist_ok=True)
                move(path, target)
        move(folder / CLUSTER_FILE, folder / INBOUND / CLUSTER_FILE)
        return True

    def tidy(self) -> None:
        """Remove the copy that does not serve, whether this run or an interrupted one left it."""
        for work in (self._folder / OUTBOUND, self._folder / INBOUND):
            if work.exists():
                try:
                    self._remove_other_copy(work)
                except StorageError as error:
                    raise StorageError(
                        f"A migration left a copy that cannot be removed: {error} Migrate again "
                        f"or, if that server is gone for good, delete {work}."
                    ) from error
                remove(work)

    def _remove_other_copy(self, work: Path) -> None:
        from dotori.store.postgres import Schema

        if unused := cluster_of(work):
            # The name may have passed to another collection since.
            schema, token = Schema(unused), work / TOKEN_FILE
            if schema.origin() == token.read_text() if token.exists() else schema.is_frozen():
                try:
                    self._indexes.drop(unused, work)
                except DotoriError as error:
                    log.warning('Solr may still hold "%s". %s', unused.name, error)
                schema.drop()
        elif work.name == OUTBOUND and (serving := cluster_of(self._folder)):
            Schema(serving).mark_whole()
            self._remove_embedded_files()

    def _remove_embedded_files(self) -> None:
        companions = [name + end for name in DATABASES for end in ("-wal", "-shm", ".lock", "")]
        for name in (*companions, *DERIVED):
            remove(self._folder / name)

    def _unused_contents(self) -> dict[Path, int]:
        """When each file last changed."""
        databases = [path for name in DATABASES if (path := self._folder / name).exists()]
        if any(map(is_open, databases)):
            raise StorageError(
                f"{self._folder} is in use, and stays embedded. Stop the server or program that "
                "has it open, and try again."
            )
        others = [path for name in SHARED_FOLDERS for path in files_below(self._folder / name)]
        return {path: path.stat().st_mtime_ns for path in databases + others}
