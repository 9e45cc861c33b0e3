"""One pass: see what the source is now, and bring the collection up to it."""

import secrets
import time
from functools import partial

import orjson
from xxhash import xxh3_64_hexdigest

from dotori.ingest.roles import choose_roles
from dotori.model.errors import InvalidRequest
from dotori.model.protocols import Destination, Progress
from dotori.store.syncs import SyncState, SyncStore
from dotori.sync.columns import Columns, Header, describe
from dotori.sync.mirror import Mirror
from dotori.sync.polling import poll
from dotori.sync.postgres.catalog import Relation, check_server, relation_of
from dotori.sync.postgres.replication import Replication, check_publication
from dotori.sync.postgres.slot import Slot
from dotori.sync.report import SyncReport, note
from dotori.sync.request import SyncRequest
from dotori.sync.rows import Rows
from dotori.sync.source import Source

_RECIPE = {"table", "query", "where", "id_prefix", "replicate", "publication"}


def survey(source: Source, request: SyncRequest) -> tuple[Columns, Relation | None]:
    columns = describe(source, request)
    if not request.replicate:
        return columns, None
    check_server(source)
    relation = relation_of(source, columns)
    check_publication(source, request.publication, relation)
    return columns, relation


class Sync:
    """Passes over one source. After a failure, a new one takes up the state as it was saved."""

    def __init__(
        self,
        destination: Destination,
        store: SyncStore,
        source: Source,
        request: SyncRequest,
        progress: Progress,
    ) -> None:
        self._destination = destination
        self._store = store
        self._source = source
        self._request = request
        self._progress = progress
        self._must_read_all = request.full
        self._rows: Rows | None = None
        self._relation: Relation | None = None
        self._surveyed_at = 0.0
        self._subject = _digest(request.table or request.query)
        new = SyncState(request.label, str(source.address), self._subject)
        self._state = store.all().get(request.label, new)
        is_same = self._state.source == new.source and self._state.subject == new.subject
        if not (is_same or request.name):
            raise InvalidRequest(
                f'The sync "{new.name}" has been reading another query or database, at '
                f"{self._state.source}. To replace its documents with these rows, give "
                f"--name {new.name}. To keep both, give another name."
            )

    @property
    def has_ever_connected(self) -> bool:
        return bool(self._state.recipe)

    def run(self) -> SyncReport:
        request, state, report = self._request, self._state, SyncReport(self._state.name)
        save = partial(self._store.save, state)
        started = time.time()
        rows = self._rows
        is_due = time.monotonic() - self._surveyed_at >= request.reconcile
        is_thorough = rows is None or is_due or self._was_altered(rows)
        if rows is None or is_thorough:
            rows = self._prepare(report)
        mirror = Mirror(self._destination, self._store, rows, report, self._progress)
        if self._relation:
            Replication(
                self._source, self._relation, request.publication, mirror, state, save
            ).run()
        else:
            poll(mirror, state, request.overlap, reconcile=is_thorough)
        state.synced_at = started
        save()
        self._rows = rows
        if is_thorough:
            self._surveyed_at = time.monotonic()
        return report

    def _was_altered(self, rows: Rows) -> bool:
        return bool(self._relation) and relation_of(self._source, rows.columns) != self._relation

    def _prepare(self, report: SyncReport) -> Rows:
        request, state, destination = self._request, self._state, self._destination
        columns, self._relation = survey(self._source, request)
        header = Header(state.name, columns.kept)
        in_use = set(destination.fields)
        roles = choose_roles(
            header, request, destination.settings, in_use, self._progress, ("title", "url", "image")
        )
        renames = roles.renames | {name: "id" for name in columns.kept if name.lower() == "id"}
        if roles.settings:
            destination.configure(roles.settings)
        recipe = _digest(
            str(self._source.address),
            request.model_dump(include=_RECIPE),
            [columns.kept, columns.key, columns.cursor, renames],
            [repr(columns.types.get(name)) for name in (*columns.kept, columns.cursor or "")],
            self._relation and list(self._relation),
        )
        if recipe != state.recipe or self._must_read_all:
            report.notes += header.notes
            self._start_over(recipe, report)
        return Rows(self._source, columns, request.id_prefix, renames)

    def _start_over(self, recipe: str, report: SyncReport) -> None:
        state, source = self._state, self._source
        if state.slot and state.source != str(source.address):
            note(report, f"If {state.source} is another server, drop the slot {state.slot} there.")
        if state.slot and not self._request.replicate:
            if source.is_postgres:
                Slot(source, state.slot).drop()
            state.slot = None
        if self._request.replicate:
            state.slot = state.slot or f"dotori_{secrets.token_hex(8)}"
        state.way = "replication" if self._request.replicate else "polling"
        state.source, state.subject, state.recipe = str(source.address), self._subject, recipe
        state.marks, state.position = [], None
        self._store.save(state)
        self._must_read_all = False


def _digest(*parts: object) -> str:
    return xxh3_64_hexdigest(orjson.dumps(parts, str))
