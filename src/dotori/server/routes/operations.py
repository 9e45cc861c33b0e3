"""Take a collection's backups, documents and events out of the server."""

from contextlib import suppress
from datetime import UTC, datetime

from fastapi.responses import FileResponse
from pydantic import BaseModel

from dotori.model.errors import NotFound
from dotori.operations import backups_in
from dotori.server.access.guards import Admin, Reader
from dotori.server.replies import JsonLinesReply
from dotori.server.routing import new_router

router = new_router("Operations")


class Backup(BaseModel):
    name: str
    size: int
    created_at: datetime


class Backups(BaseModel):
    backups: list[Backup]


class ZipReply(FileResponse):
    media_type = "application/zip"


@router.get("/backups")
def list_backups(caller: Admin) -> Backups:
    """The latest first. A task of the kind `backup` makes one."""
    backups = []
    for path in backups_in(caller.collection.folder):
        with suppress(FileNotFoundError):
            status = path.stat()
            created_at = datetime.fromtimestamp(status.st_mtime, UTC)
            backups.append(Backup(name=path.name, size=status.st_size, created_at=created_at))
    return Backups(backups=backups)


@router.get("/backups/{file}", response_class=ZipReply)
def download_backup(caller: Admin, file: str) -> ZipReply:
    """It holds the keys' signing secrets, so only the admin may."""
    for path in backups_in(caller.collection.folder):
        if path.name == file:
            return ZipReply(path, filename=file)
    raise NotFound(f"There is no backup {file!r:.100}. List the backups for their names.")


@router.get("/export/documents", response_class=JsonLinesReply)
def export_documents(caller: Reader) -> JsonLinesReply:
    """Every document as of one moment, a line each."""
    return JsonLinesReply(caller.collection)


@router.get("/export/events", response_class=JsonLinesReply)
def export_events(caller: Reader, user: str | None = None) -> JsonLinesReply:
    """Every event, or one user's, in the order of arrival, a line each."""
    return JsonLinesReply(caller.collection.events(user))
