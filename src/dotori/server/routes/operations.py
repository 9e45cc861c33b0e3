"""Take a collection's backups, documents and events out of the server."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi.responses import FileResponse, StreamingResponse
from pydantic import BaseModel

from dotori.model.errors import NotFound
from dotori.operations import backups_in, json_lines
from dotori.server.access.caller import Caller
from dotori.server.access.guards import may
from dotori.server.routing import new_router

router = new_router("Operations")

# A backup holds the keys' signing secrets.
Admin = Annotated[Caller, may("admin")]
Reader = Annotated[Caller, may("read")]

CHUNK_BYTES = 2**16


class Backup(BaseModel):
    name: str
    size: int
    created_at: datetime


class Backups(BaseModel):
    backups: list[Backup]


class ZipReply(FileResponse):
    media_type = "application/zip"


class JsonLinesReply(StreamingResponse):
    media_type = "application/x-ndjson"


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
    for path in backups_in(caller.collection.folder):
        if path.name == file:
            return ZipReply(path, filename=file)
    raise NotFound(f"There is no backup {file!r:.100}. List the backups for their names.")


@router.get("/export/documents", response_class=JsonLinesReply)
def export_documents(caller: Reader) -> JsonLinesReply:
    """Every document as of one moment, a line each."""
    return JsonLinesReply(_chunks(caller.collection))


@router.get("/export/events", response_class=JsonLinesReply)
def export_events(caller: Reader) -> JsonLinesReply:
    """Every event in the order of arrival, a line each."""
    return JsonLinesReply(_chunks(caller.collection.events()))


def _chunks(records: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    """Each chunk costs a trip to another thread, which is too much for one line."""
    chunk = bytearray()
    for line in json_lines(records):
        chunk += line
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)
