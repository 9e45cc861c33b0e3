"""A collection on a server, as its users call it."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from os import PathLike
from typing import TYPE_CHECKING, Any, Self

from dotori.analysis import Word
from dotori.client.connection import Connection, segment
from dotori.client.insight import RemoteInsight
from dotori.client.replies import typed
from dotori.client.tracking import Delivery
from dotori.client.view import RemoteView
from dotori.client.work import Working
from dotori.client.writing import Upload
from dotori.model.documents import Document, WriteReport, as_id
from dotori.model.errors import InvalidRequest, NotFound
from dotori.model.events import TrackReport
from dotori.model.given import several
from dotori.model.protocols import OnProblem, Progress, progress_of
from dotori.model.settings import Settings

if TYPE_CHECKING:
    from dotori.client.experiments import RemoteExperiments
    from dotori.ingest import LoadReport
    from dotori.operations import BackupReport, ExportReport

IDS_PER_REQUEST = 10_000

Source = str | PathLike[str]


def connect(
    url: str,
    *,
    key: str | None = None,
    timeout: float | None = 600,
    progress: Progress | None = None,
) -> "RemoteCollection":
    """Use a served collection as `open` would a folder. See docs/client.md."""
    progress = progress_of(progress)
    return RemoteCollection(Connection(url, key, timeout), progress)


class RemoteCollection(Working, RemoteInsight, RemoteView):
    """The methods are those of `Collection`, which describes them. Threads may share it."""

    def __init__(self, connection: Connection, progress: Progress) -> None:
        super().__init__(connection)
        self.url = connection.url
        self._progress = progress

    def add(
        self, documents: Iterable[Mapping[str, Any]], *, on_problem: OnProblem | None = None
    ) -> WriteReport:
        upload = Upload(self._connection, "POST", on_problem)
        return upload.run(documents, "documents", lambda: self.settings.id_field)

    def update(
        self, changes: Iterable[Mapping[str, Any]], *, on_problem: OnProblem | None = None
    ) -> WriteReport:
        upload = Upload(self._connection, "PATCH", on_problem)
        return upload.run(changes, "changes", lambda: self.settings.id_field)

    def delete(self, ids: Iterable[str | int]) -> int:
        checked, deleted = iter([as_id(id) for id in several(ids, "ids")]), 0
        while batch := list(islice(checked, IDS_PER_REQUEST)):
            deleted += self._connection.call("POST", "/documents/delete", batch)["deleted"]
        return deleted

    def get(self, id: str | int) -> Document | None:
        try:
            return dict(self._connection.call("GET", f"/documents/{segment(as_id(id))}"))
        except NotFound:
            len(self)  # It raises if the collection is what was not found.
            return None

    def load(self, source: Source, **options: Any) -> "LoadReport":
        from dotori.client.files import destination_for
        from dotori.ingest import LoadRequest, load

        request = LoadRequest.of({"source": source, **options})
        return load(destination_for(self), request, self._progress)

    def track(
        self,
        events: Iterable[Mapping[str, Any]] | Source,
        *,
        on_problem: OnProblem | None = None,
        **options: Any,
    ) -> TrackReport:
        return Delivery(self._connection, on_problem).run(events, options, self._progress)

    def events(self, user: str | int | None = None) -> Iterator[dict[str, Any]]:
        whose = {} if user is None else {"user": as_id(user)}
        return self._connection.lines("GET", "/export/events", params=whose)

    def export_user(self, user: str | int) -> dict[str, Any]:
        return dict(self._connection.call("GET", f"/users/{segment(as_id(user))}"))

    def erase_user(self, user: str | int) -> dict[str, int]:
        return dict(self._connection.call("DELETE", f"/users/{segment(as_id(user))}"))

    @property
    def experiments(self) -> "RemoteExperiments":
        from dotori.client.experiments import RemoteExperiments

        return RemoteExperiments(self._connection)

    def analyze(self, text: str) -> list[Word]:
        if not isinstance(text, str):
            raise InvalidRequest(f"Pass the text as a string, not as {type(text).__name__}.")
        return typed(list[Word], self._connection.call("POST", "/analyze", {"text": text})["words"])

    @property
    def settings(self) -> Settings:
        return Settings.of(self._connection.call("GET", "/settings"))

    def configure(self, changes: Mapping[str, Any]) -> Settings:
        return Settings.of(self._connection.call("PATCH", "/settings", changes))

    def backup(self, target: Source | None = None, **options: Any) -> "BackupReport":
        from dotori.client.files import backup
        from dotori.operations import BackupRequest

        request = BackupRequest.of({"target": target, **options})
        return backup(self._connection, request, self._progress)

    def export(self, target: Source, **options: Any) -> "ExportReport":
        from dotori.operations import ExportRequest, export

        request = ExportRequest.of({"target": target, **options})
        return export(self, self.events(), self.settings, request, self._progress)

    def __iter__(self) -> Iterator[Document]:
        return self._connection.lines("GET", "/export/documents")

    def __contains__(self, id: str | int) -> bool:
        return self.get(id) is not None

    def __len__(self) -> int:
        return int(self._connection.call("GET", "")["documents"])

    def __bool__(self) -> bool:
        return True

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"RemoteCollection({self.url!r})"
