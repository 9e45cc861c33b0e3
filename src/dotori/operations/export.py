"""Write a collection as plain files, which any program can read and Dotori can load back."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from dotori.model.errors import InvalidRequest
from dotori.model.options import Options, UserPath
from dotori.model.protocols import Progress, silent
from dotori.model.settings import Settings
from dotori.operations.disk import durable, explained, move, scratch

DOCUMENTS_FILE = "documents.jsonl"
EVENTS_FILE = "events.jsonl"
SETTINGS_FILE = "settings.json"
FILES = (DOCUMENTS_FILE, EVENTS_FILE, SETTINGS_FILE)

PROGRESS_EVERY = 4_096

Records = Iterable[Mapping[str, Any]]


class ExportRequest(Options):
    target: UserPath
    """The folder to write in."""
    overwrite: bool = False


@dataclass(frozen=True)
class ExportReport:
    path: str
    documents: int
    events: int


def export(
    documents: Records,
    events: Records,
    settings: Settings,
    request: ExportRequest,
    progress: Progress = silent,
) -> ExportReport:
    target = request.target
    with explained(f"{target} cannot be written"):
        _require_room(request)
        with scratch(target / ".dotori-export") as work:
            with durable(work / SETTINGS_FILE) as file:
                file.write(f"{settings.model_dump_json(exclude_unset=True, indent=2)}\n".encode())
            report = ExportReport(
                str(target),
                documents=_write_lines(work / DOCUMENTS_FILE, documents, progress),
                events=_write_lines(work / EVENTS_FILE, events, progress),
            )
            for name in FILES:
                move(work / name, target / name)
    return report


def json_lines(records: Records) -> Iterator[bytes]:
    return (orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)


def _require_room(request: ExportRequest) -> None:
    target = request.target
    if not target.is_dir() and (target.exists() or target.suffix in (".json", ".jsonl")):
        raise InvalidRequest(f"An export is a folder of files, and {target} names a file.")
    for name in FILES:
        if (target / name).exists() and not request.overwrite:
            raise InvalidRequest(
                f"{target / name} exists. Choose another folder, or give --overwrite."
            )


def _write_lines(path: Path, records: Records, progress: Progress) -> int:
    count = 0
    with durable(path) as file:
        for count, line in enumerate(json_lines(records), start=1):
            file.write(line)
            if count % PROGRESS_EVERY == 0:
                progress(f"Writing {path.name}", count, None)
    return count
