"""Work on files of this machine: loading them, and fetching backups."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from platformdirs import user_state_path
from xxhash import xxh3_64_hexdigest

from dotori.client.connection import Connection, segment
from dotori.client.replies import typed
from dotori.client.tasks import run_task
from dotori.model.errors import InvalidRequest
from dotori.model.protocols import Destination, Progress
from dotori.operations import BackupReport, BackupRequest
from dotori.operations.backup import is_folder, named_path
from dotori.operations.disk import durable, explained, move, scratch

if TYPE_CHECKING:
    from dotori.client.facade import RemoteCollection


class _Destination:
    """Loading a folder remembers its files. They are on this machine, so the record is too."""

    def __init__(self, collection: "RemoteCollection") -> None:
        self._collection = collection

    @property
    def folder(self) -> Path:
        path = (
            user_state_path("dotori") / "sources" / xxh3_64_hexdigest(self._collection.url.encode())
        )
        with explained(f"{path} cannot be made"):
            path.mkdir(parents=True, exist_ok=True)
        return path

    def __getattr__(self, name: str) -> Any:
        return getattr(self._collection, name)

    def __len__(self) -> int:
        return len(self._collection)


def destination_for(collection: "RemoteCollection") -> Destination:
    return cast(Destination, _Destination(collection))


def backup(connection: Connection, request: BackupRequest, progress: Progress) -> BackupReport:
    """The server makes it among its own backups. With a target, a copy is fetched."""
    if (target := request.target) is None:
        there = BackupRequest(keep=request.keep)
        return typed(BackupReport, run_task(connection, "backup", there, progress))
    if request.keep:
        raise InvalidRequest("keep thins out the server's own backups. Give it with no target.")
    with explained(f"{target} cannot be written"):
        named = None if is_folder(target) else named_path(target, request)
        made = typed(BackupReport, run_task(connection, "backup", None, progress))
        name = Path(made.path).name
        path = named or target / name
        with scratch(path.parent / f".dotori-backup-{name}") as work:
            download = connection.streaming("GET", f"/backups/{segment(name)}")
            with download as reply, durable(work / name) as file:
                file.writelines(reply.iter_bytes())
            (work / name).chmod(0o600)
            move(work / name, path)
    return replace(made, path=str(path))
