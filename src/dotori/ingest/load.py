"""Load files and folders. Every source is checked before the first document is written."""

import logging
from pathlib import Path

from dotori.ingest.records import TableLoad
from dotori.ingest.request import LoadReport, LoadRequest, SourceReport, report_on
from dotori.ingest.roles import choose_roles
from dotori.model.errors import Problem, UnreadableFile
from dotori.model.protocols import Destination, Progress, silent
from dotori.model.settings import Settings
from dotori.tables import is_table, open_table, require

PROBLEMS_SHOWN = 5

log = logging.getLogger(__name__)


def load(destination: Destination, request: LoadRequest, progress: Progress = silent) -> LoadReport:
    """Store all that can be read. What cannot is in the report's `problems`."""
    report = Load(request, destination, progress).run(destination)
    if report.problems:
        log.warning("%s (%s left out in all)", report.problems[0], f"{len(report.problems):,}")
    return report


class Load:
    """A request that has been checked against a collection, or for one that is yet to be made."""

    def __init__(
        self, request: LoadRequest, existing: Destination | None, progress: Progress
    ) -> None:
        self._request = request
        self._progress = progress
        self._sources: list[TableLoad | Path] = []
        settings = Settings() if existing is None else existing.settings
        in_use = set(() if existing is None else existing.fields)
        for path in request.source:
            require(path)
        for path in dict.fromkeys(request.source):
            if not _holds_records(path, request):
                self._sources.append(path)
                in_use |= {"title", "url"}
            else:
                table = open_table(path, request, progress)
                roles = choose_roles(table, request, settings, in_use, progress)
                self._sources.append(TableLoad(table, roles, progress))
                settings = settings.changed(roles.settings)
                in_use |= {roles.renames.get(column, column) for column in table.columns}
        paths = [source for source in self._sources if isinstance(source, Path)]
        if existing is None and len(paths) == len(self._sources):
            _require_a_document(paths)

    def run(self, destination: Destination) -> LoadReport:
        reports = []
        earlier_ids: set[str] = set()
        for source in self._sources:
            if isinstance(source, Path):
                reports.append(self._load_files(destination, source))
                continue
            reports.append(report := source.run(destination))
            if shared := sum(id in source.rows_by_id for id in earlier_ids):
                report.notes.append(
                    f"It replaced an earlier file's records of the same id ({shared:,} in all)."
                )
            if source is not self._sources[-1]:
                earlier_ids.update(source.rows_by_id)
            source.rows_by_id.clear()
        return report_on(reports)

    def _load_files(self, destination: Destination, path: Path) -> SourceReport:
        # The readers of pages and PDFs take time to import, which a table need not wait for.
        from dotori.ingest.folders import load_files

        done = load_files(destination, path, self._request.base_url, self._progress)
        counts = done.added, done.changed, done.unchanged, done.removed
        return SourceReport(str(path), *counts, problems=done.problems)


def _holds_records(path: Path, request: LoadRequest) -> bool:
    if path.is_dir():
        return False
    has_table_options = bool(request.model_fields_set - {"source", "base_url"})
    is_meant_as_table = request.format or (has_table_options and len(request.source) == 1)
    return bool(is_meant_as_table) or not path.is_file() or is_table(path)


def _require_a_document(paths: list[Path]) -> None:
    """Refuse files and folders that would leave a new collection empty."""
    from dotori.ingest.folders.kinds import extract, read_content
    from dotori.ingest.folders.scan import Scan

    problems: list[Problem] = []
    for path in paths:
        scan = Scan(path.resolve(), Path(), silent)
        problems += scan.problems
        for file in scan.files:
            try:
                if file.kind != "log":
                    extract(read_content(file.path, file.kind), file.kind, file.path.as_uri())
                return
            except UnreadableFile as error:
                problems.append(Problem(str(file.path), str(error)))
    summary = f"Nothing in {', '.join(map(str, paths))} can be added."
    raise UnreadableFile("\n".join([summary, *map(str, problems[:PROBLEMS_SHOWN])]))
