"""Store the records of one table as documents."""

from collections.abc import Iterator

from dotori.ingest.ids import ContentIds, id_in_column, keep_displaced_id
from dotori.ingest.request import SourceReport
from dotori.ingest.roles import Roles
from dotori.model.documents import Document, renamed
from dotori.model.errors import InvalidDocument, Problem, UnreadableFile
from dotori.model.protocols import Destination, Progress
from dotori.tables import Table


class TableLoad:
    """One table on its way into a collection. Making one checks that the table can be read."""

    def __init__(self, table: Table, roles: Roles, progress: Progress) -> None:
        self._table = table
        self._roles = roles
        self._verbatim = [column for column in roles.columns.values() if column]
        self._problems: list[Problem] = []
        self._progress = progress
        self._was_refused = False
        self._row = 0
        self.rows_by_id: dict[str, int] = {}
        self._require_a_record()

    def run(self, destination: Destination) -> SourceReport:
        if self._roles.settings:
            destination.configure(self._roles.settings)
        before = len(destination)
        write = destination.add(self._documents(), on_problem=self._refused)
        loaded = len(self.rows_by_id)
        # An id that repeats was written more than once, and another process may be writing too.
        written = min(write.written, loaded)
        added = min(max(len(destination) - before, 0), written)
        return SourceReport(
            self._table.name,
            added=added,
            changed=written - added,
            unchanged=loaded - written,
            fields=self._roles.columns,
            notes=self._table.notes,
            problems=self._problems,
        )

    def _require_a_record(self) -> None:
        problems: list[Problem] = []
        if next(self._table.records(problems.append, verbatim=self._verbatim), None) is None:
            cause = f" {problems[0]}" if problems else ""
            raise UnreadableFile(f"{self._table.name} holds no records.{cause}")

    def _documents(self) -> Iterator[Document]:
        try:
            yield from self._identified()
        except UnreadableFile as error:
            reason = f"the rest was not read. {error}"
            self._problems.append(self._table.problem(self._row + 1, reason))

    def _identified(self) -> Iterator[Document]:
        table, renames, rows_by_id = self._table, self._roles.renames, self.rows_by_id
        column = self._roles.columns["id"]
        column = column and renames.get(column, column)
        content_ids = ContentIds(rows_by_id)
        for row, fields in table.records(self._problems.append, self._progress, self._verbatim):
            self._row = row
            if renames:
                fields = renamed(fields, renames)
            try:
                if column or "id" in fields or "_id" in fields:
                    id = id_in_column(fields, column or "id")
                else:
                    id = content_ids.of(fields)
            except InvalidDocument as error:
                self._problems.append(table.problem(row, str(error)))
                continue
            if "id" not in fields:
                fields = {"id": id, **fields}
            elif column not in ("id", None) and str(fields["id"]) != id:
                name = keep_displaced_id(fields)
                table.note(f'The column "id" is not the id, so it is kept as "{name}".')
            fields["id"] = id
            yield fields
            if self._was_refused:
                self._was_refused = False
                continue
            if id in rows_by_id:
                reason = f'{table.unit} {row} has the same id, "{id}", and replaces it.'
                self._problems.append(table.problem(rows_by_id[id], reason))
            rows_by_id[id] = row
        self._explain_content_ids(content_ids)

    def _refused(self, problem: Problem) -> None:
        self._was_refused = True
        self._problems.append(self._table.problem(self._row, problem.reason))

    def _explain_content_ids(self, content_ids: ContentIds) -> None:
        if self._roles.columns["id"] is None:
            self._table.note(
                "Ids are made from each record's content, so an edited record becomes a new "
                "document. If a column has ids, name it with --id-field."
            )
        if copies := content_ids.copies:
            self._table.note(f"Exact copies of earlier records are kept too ({copies:,} in all).")
