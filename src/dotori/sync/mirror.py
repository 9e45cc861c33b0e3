"""Write rows to the collection, and keep track of which documents are the sync's own."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from dotori.model.documents import TOO_DEEP, Document
from dotori.model.errors import InvalidDocument, Problem
from dotori.model.protocols import Destination, Progress
from dotori.store.syncs import SyncStore
from dotori.sync.report import SyncReport, note, reject
from dotori.sync.rows import Key, Row, Rows

ROWS_PER_CLAIM = 1_000
ROWS_PER_WRITE = 100_000
UNSTORED = "unstored"

Item = TypeVar("Item")


class Mirror:
    """The writes of one pass. Each is durable when it returns, and safe to repeat.

    An id is claimed before its document is written, and released after it is deleted. So wherever
    the process dies, no document is left that a later pass would not know to delete.
    """

    def __init__(
        self,
        destination: Destination,
        store: SyncStore,
        rows: Rows,
        report: SyncReport,
        progress: Progress,
    ) -> None:
        self.rows = rows
        self.report = report
        self._destination = destination
        self._store = store
        self._progress = progress
        self._name = report.name

    def copy_all(self) -> None:
        present = self.write(self.rows.all())
        self._remove([id for id in self._store.stamps(self._name) if id not in present])

    def refresh(self, keys: Sequence[Key]) -> None:
        """Make the documents of some keys equal their rows, or their lack of one."""
        present = self.write(self.rows.having(keys))
        absent = []
        for key in keys:
            with suppress(InvalidDocument):
                if (id := self.rows.id(key)) not in present:
                    absent.append(id)
        owners = self._store.owners(absent)
        self._remove([id for id, owner in owners.items() if owner == self._name])

    def reconcile(self) -> None:
        """Compare every id and cursor with what was stored, and mend the differences."""
        stamps = self._store.stamps(self._name)
        due = [
            self.rows.key(row)
            for id, row in self._identified(self.rows.outlines())
            if stamps.pop(id, None) != self.rows.stamp(row)
        ]
        self.write(self.rows.having(due))
        self._remove(list(stamps))

    def write(self, rows: Iterable[Row]) -> set[str]:
        """Add or replace the rows' documents, and return the rows' ids."""
        present: set[str] = set()
        identified = self._identified(rows)
        for first in identified:
            self._add(chain([first], islice(identified, ROWS_PER_WRITE - 1)), present)
        return present

    def _add(self, rows: Iterator[tuple[str, Row]], present: set[str]) -> None:
        stamps: dict[str, str] = {}
        new: set[str] = set()
        id = ""

        def documents() -> Iterator[Document]:
            nonlocal id
            for batch in _batches(rows, ROWS_PER_CLAIM):
                owners = self._claim([id for id, _ in batch], new)
                for id, row in batch:
                    if id in present:
                        self._reject(id, "several rows have this id, and only one is kept.")
                    present.add(id)
                    if (owner := owners.get(id, self._name)) != self._name:
                        self._reject(id, f'the sync "{owner}" has this id. Give an --id-prefix.')
                        continue
                    stamps[id] = self.rows.stamp(row) if self.rows.columns.cursor else ""
                    try:
                        yield self.rows.document(id, row, partial(note, self.report))
                    except RecursionError:
                        refused(Problem(id, TOO_DEEP))
                self._progress(f"Reading {self._name}", len(present), None)

        def refused(problem: Problem) -> None:
            stamps.pop(id, None)
            self._reject(id, problem.reason)

        done = self._destination.add(documents(), on_problem=refused)
        if unwritten := new - stamps.keys():
            self._store.release(unwritten)
        if self.rows.columns.cursor:
            self._store.stamp(stamps)
        added = min(len(new) - len(unwritten), done.written)
        self.report.added += added
        self.report.changed += done.written - added
        self.report.unchanged += done.unchanged

    def _claim(self, ids: list[str], new: set[str]) -> dict[str, str]:
        """Claim the ids that no sync has, and return the owners of all."""
        owners = self._store.owners(ids)
        if free := [id for id in ids if id not in owners]:
            self._store.claim(self._name, free)
            # Another sync may have been quicker.
            owners = self._store.owners(ids)
            new.update(id for id in free if owners.get(id) == self._name)
        return owners

    def _remove(self, ids: Sequence[str]) -> None:
        for batch in _batches(ids, ROWS_PER_WRITE):
            # If we die after deleting and the row comes back as it was, it must be read again.
            self._store.stamp(dict.fromkeys(batch, UNSTORED))
            self.report.removed += self._destination.delete(batch)
            self._store.release(batch)

    def _identified(self, rows: Iterable[Row]) -> Iterator[tuple[str, Row]]:
        for row in rows:
            try:
                yield self.rows.id(row), row
            except InvalidDocument as error:
                reject(self.report, Problem(f"{self._name}, a row", str(error)))

    def _reject(self, id: str, reason: str) -> None:
        reject(self.report, Problem(f'{self._name}, id "{id}"', reason))


def _batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
