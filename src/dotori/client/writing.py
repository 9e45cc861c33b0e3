"""Send documents in batches. As in a folder, a bad one costs only itself."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from dotori.client.connection import Connection
from dotori.model.documents import WriteReport, encode, serialised
from dotori.model.errors import InvalidDocument, Problem, RejectedDocuments
from dotori.model.given import is_frame, several
from dotori.model.protocols import OnProblem, handler_of

BATCH_BYTES = 8 * 2**20


class Upload:
    """One call of `add`, by POST, or of `update`, by PATCH."""

    def __init__(self, connection: Connection, method: str, on_problem: OnProblem | None) -> None:
        self._connection = connection
        self._method = method
        self._problems: list[Problem] = []
        self._on_problem = handler_of(on_problem) or self._problems.append
        self._written = self._unchanged = 0

    def run(self, given: Any, kind: str, id_field: Callable[[], str | None]) -> WriteReport:
        if is_frame(given):
            from dotori.tables.frames import Frame

            given = Frame(given).documents(id_field)
        batch: dict[int, bytes] = {}
        size = 0
        try:
            for number, document in enumerate(several(given, kind), start=1):
                try:
                    batch[number] = _checked(document)
                except InvalidDocument as error:
                    self._on_problem(Problem(f"document {number:,}", str(error)))
                    continue
                if (size := size + len(batch[number])) >= BATCH_BYTES:
                    full, batch, size = batch, {}, 0
                    self._send(full)
        finally:
            # What a failing source gave before it failed is kept, whatever the batch size.
            self._send(batch)
        if self._problems:
            problems = sorted(self._problems, key=number_in)
            raise RejectedDocuments(problems, self._written + self._unchanged)
        return WriteReport(self._written, self._unchanged)

    def _send(self, batch: dict[int, bytes]) -> None:
        if not batch:
            return
        body, headers = b"[%b]" % b",".join(batch.values()), {"Content-Type": "application/json"}
        try:
            reply = self._connection.call(self._method, "/documents", content=body, headers=headers)
        except RejectedDocuments as rejected:
            problems = rejected.problems
        else:
            problems = [Problem(**problem) for problem in reply["problems"]]
            self._written += reply["written"]
            self._unchanged += reply["unchanged"]
        for problem in renumbered(problems, list(batch)):
            self._on_problem(problem)


def number_in(problem: Problem) -> int:
    """Of a place such as "document 1,200"."""
    return int(problem.place.rpartition(" ")[2].replace(",", ""))


def renumbered(problems: list[Problem], numbers: Sequence[int]) -> list[Problem]:
    """The server counts what it was sent, and the caller what it gave."""
    return [
        problem._replace(place=f"{problem.place.split()[0]} {numbers[number_in(problem) - 1]:,}")
        for problem in problems
    ]


def _checked(document: Any) -> bytes:
    """Only the server knows which other field may hold the id."""
    if isinstance(document, Mapping) and document.get("id") is document.get("_id") is None:
        return serialised(document)
    return bytes(encode(document)[1])
