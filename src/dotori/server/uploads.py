"""What the writer does with a body that a worker has saved for it."""

from array import array
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from dotori.collection import Collection
from dotori.ingest import LoadRequest, SourceReport, load, report_on
from dotori.model.errors import (
    InvalidRequest,
    Problem,
    RejectedDocuments,
    UnreadableFile,
)
from dotori.model.protocols import OnProblem
from dotori.server.bodies import MAX_JSON_MB, parse_json
from dotori.server.errors import BodyTooLarge, InvalidJson
from dotori.tables import is_table
from dotori.tables.json_lines import JsonLines
from dotori.tables.text import open_bytes


def write_documents(
    collection: Collection, method: Literal["add", "update"], path: Path
) -> dict[str, Any]:
    """A bad document costs only itself. If all are bad, the request has failed."""
    problems: list[Problem] = []
    with _named_as_sent(path):
        if path.suffix == ".json":
            report = getattr(collection, method)(_array(path), on_problem=problems.append)
        else:
            lines = _Lines(path, problems.append)
            report = getattr(collection, method)(lines, on_problem=lines.refused)
    if problems and not any(report):
        raise RejectedDocuments(problems, accepted=0)
    return {**report._asdict(), "problems": [problem._asdict() for problem in problems]}


def load_file(collection: Collection, request: LoadRequest) -> dict[str, Any]:
    (path,) = request.source
    with _named_as_sent(path):
        if request.format or is_table(path):
            report = load(collection, request)
        else:
            report = report_on([_load_as_one_document(collection, path)])
    reply: dict[str, Any] = _without_folder(report.to_dict(), path)
    return reply


def track_file(collection: Collection, path: Path, options: dict[str, Any]) -> dict[str, Any]:
    with _named_as_sent(path):
        report = collection.track(path, **options)
    reply: dict[str, Any] = _without_folder(report.to_dict(), path)
    return reply


def _load_as_one_document(collection: Collection, path: Path) -> SourceReport:
    from dotori.ingest.folders.kinds import extract, kind_of, read_content

    kind = kind_of(path)
    try:
        extracted = extract(read_content(path, kind), kind, f"file:///{path.name}")
    except UnreadableFile as error:
        raise UnreadableFile(f"{path.name}: {error}") from None
    document = {"title": path.name} | extracted.document(path.name, "")
    document.pop("url", None)
    is_new = path.name not in collection
    written, unchanged = collection.add([document])
    return SourceReport(path.name, int(is_new), written - is_new, unchanged)


def _array(path: Path) -> list[Any]:
    with open_bytes(path) as stream:
        body = stream.read(MAX_JSON_MB * 2**20 + 1)
    if len(body) > MAX_JSON_MB * 2**20:
        raise BodyTooLarge(f"It unpacks to over {MAX_JSON_MB} MB. Send it as JSON Lines.")
    try:
        value = parse_json(body.removeprefix(BOM_UTF8), "The body")
    except InvalidJson as error:
        hint = "For JSON Lines, send the header Content-Type: application/x-ndjson."
        raise InvalidJson(f"{error} Nothing was stored. {hint}") from None
    if not isinstance(value, list | dict):
        raise InvalidRequest('Send an array of documents, such as [{"id": "1"}].')
    return value if isinstance(value, list) else [value]


class _Lines:
    """The documents of a JSON Lines body. Problems are told by line, not by document."""

    def __init__(self, path: Path, on_problem: OnProblem) -> None:
        self._path = path
        self._on_problem = on_problem
        self._numbers = array("Q")

    def __iter__(self) -> Iterator[Any]:
        for number, document in JsonLines(self._path).records(self._unreadable):
            self._numbers.append(number)
            yield document

    def refused(self, problem: Problem) -> None:
        ordinal = int("".join(filter(str.isdigit, problem.place)))
        self._on_problem(Problem(f"line {self._numbers[ordinal - 1]}", problem.reason))

    def _unreadable(self, problem: Problem) -> None:
        self._on_problem(Problem(problem.place.removeprefix(f"{self._path}, "), problem.reason))


@contextmanager
def _named_as_sent(path: Path) -> Iterator[None]:
    """The caller knows the file by its name, and not by the temporary folder that holds it."""
    try:
        yield
    except (InvalidRequest, UnreadableFile) as error:
        raise type(error)(_without_folder(str(error), path)) from None


def _without_folder(value: Any, path: Path) -> Any:
    if isinstance(value, dict):
        return {name: _without_folder(part, path) for name, part in value.items()}
    if isinstance(value, list):
        return [_without_folder(item, path) for item in value]
    return value.replace(str(path), path.name) if isinstance(value, str) else value
