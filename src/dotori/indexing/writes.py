"""Check documents, and commit them to the store in batches."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from typing import Any

from dotori.model.documents import (
    TOO_DEEP,
    Document,
    Encoded,
    WriteReport,
    as_id,
    encode,
    id_of,
    nested_like,
    patched,
)
from dotori.model.errors import InvalidDocument, Problem, RejectedDocuments
from dotori.model.given import is_frame, several
from dotori.model.protocols import OnProblem, Store

BATCH_DOCUMENTS = 20_000
BATCH_BYTES = 16 * 2**20
REVISIONS_PER_BATCH = 1_000


class Write:
    """One call of `add`, `update` or `delete`. `committed` is called after each full batch.

    A bad document does not stop the others. It goes to `on_problem` before the next document is
    read; with no `on_problem`, one error at the end lists them all.
    """

    def __init__(
        self, store: Store, committed: Callable[[], None], on_problem: OnProblem | None = None
    ) -> None:
        self._store = store
        self._committed = committed
        self._id_field = store.settings().id_field
        self._problems: list[Problem] = []
        self._on_problem = on_problem or self._problems.append
        self._accepted = self._written = 0

    def add(self, documents: Iterable[Mapping[str, Any]]) -> WriteReport:
        batch: list[Encoded] = []
        size = 0
        try:
            for number, document in enumerate(self._records(documents, "documents"), start=1):
                try:
                    id, body = encode(document, self._id_field)
                except InvalidDocument as error:
                    self._reject(number, error)
                    continue
                batch.append((id, body))
                size += len(body)
                if size >= BATCH_BYTES or len(batch) >= BATCH_DOCUMENTS:
                    full, batch, size = batch, [], 0
                    self._put(full)
                    self._committed()
        finally:
            # What a failing source gave before it failed is kept, whatever the batch size.
            self._put(batch)
        return self._report()

    def update(self, changes: Iterable[Mapping[str, Any]]) -> WriteReport:
        patches = self._identified(self._records(changes, "changes"))
        while batch := list(islice(patches, REVISIONS_PER_BATCH)):
            ids = [id for _, id, _ in batch]
            refused: list[tuple[int, InvalidDocument]] = []
            self._written += self._store.revise(ids, partial(self._patched, batch, refused))
            # Only now, so that `on_problem` may itself write, as by adding what was not there.
            for number, error in refused:
                self._reject(number, error)
            if len(batch) == REVISIONS_PER_BATCH:
                self._committed()
        return self._report()

    def delete(self, ids: Iterable[str | int]) -> int:
        return self._store.delete([as_id(id) for id in several(ids, "ids")])

    def _records(self, given: Any, kind: str) -> Iterable[Any]:
        if not is_frame(given):
            return several(given, kind)
        from dotori.tables.frames import Frame

        return Frame(given).documents(lambda: self._id_field)

    def _put(self, batch: list[Encoded]) -> None:
        if batch:
            self._written += self._store.put(batch)
            self._accepted += len(batch)

    def _identified(self, changes: Iterable[Any]) -> Iterator[tuple[int, str, Any]]:
        for number, change in enumerate(changes, start=1):
            try:
                yield number, id_of(change, self._id_field), change
            except InvalidDocument as error:
                self._reject(number, error)

    def _patched(
        self,
        patches: list[tuple[int, str, Any]],
        refused: list[tuple[int, InvalidDocument]],
        current: dict[str, Document],
    ) -> list[Encoded]:
        revised = []
        for number, id, patch in patches:
            try:
                if id not in current:
                    raise InvalidDocument(f'no document has the id "{id}". Use add to create it.')
                document = patched(current[id], nested_like(current[id], patch)) | {"id": id}
                revised.append(encode(document))
                current[id] = document
            except InvalidDocument as error:
                refused.append((number, error))
            except RecursionError:
                refused.append((number, InvalidDocument(TOO_DEEP)))
        self._accepted += len(revised)
        return revised

    def _reject(self, number: int, error: InvalidDocument) -> None:
        self._on_problem(Problem(f"document {number:,}", str(error)))

    def _report(self) -> WriteReport:
        if self._problems:
            raise RejectedDocuments(self._problems, self._accepted)
        return WriteReport(self._written, self._accepted - self._written)
