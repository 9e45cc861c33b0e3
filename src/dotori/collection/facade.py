"""A collection, as its users call it."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from dotori.analysis import Word, analyzer_for
from dotori.collection.embedding import Embedding
from dotori.collection.insight import Insight
from dotori.collection.parts import Parts, prepared_folder
from dotori.collection.recommending import Recommending, Tracking
from dotori.collection.syncing import Syncing
from dotori.collection.view import View
from dotori.collection.warmup import warm_up
from dotori.model.documents import Document, WriteReport, as_id
from dotori.model.errors import InvalidRequest
from dotori.model.protocols import OnProblem, Progress, handler_of, progress_of, silent
from dotori.model.scope import Scope
from dotori.model.settings import Settings
from dotori.results import Results
from dotori.search.tuning import check_rules

if TYPE_CHECKING:
    from dotori.collection.experimenting import Experiments
    from dotori.crawl import CrawlReport
    from dotori.evaluate import EvaluationReport
    from dotori.ingest import LoadReport
    from dotori.learn.listing import ModelList
    from dotori.learn.report import TrainingReport
    from dotori.operations import BackupReport, ExportReport, RestoreReport

Source = str | PathLike[str]


def open(folder: Source, *, create: bool = True, progress: Progress | None = None) -> "Collection":
    """Open the collection in a folder. Long work calls `progress(stage, done, total)`."""
    progress = progress_of(progress)
    path = prepared_folder(folder, create)
    warm_up(Collection)
    return Collection(path, progress)


def restore(
    folder: Source, backup: Source, *, overwrite: bool = False, progress: Progress | None = None
) -> "RestoreReport":
    """Bring a collection back from a backup. See docs/operations.md."""
    from dotori import operations

    def try_out(unpacked: Path) -> int:
        with open(unpacked, create=False, progress=progress) as collection:
            return len(collection)

    request = {"folder": folder, "backup": backup, "overwrite": overwrite}
    return operations.restore(operations.RestoreRequest.of(request), try_out, progress_of(progress))


class Collection(Embedding, Tracking, Recommending, Insight, Syncing):
    """Documents in a folder, searchable at once. Threads and processes may share it."""

    def __init__(self, folder: Path, progress: Progress = silent) -> None:
        self.folder = folder
        self._progress = progress
        self._open_parts: Parts | None = Parts.of(folder, progress)
        self._whole = View(lambda: self._parts, Scope())

    def add(
        self, documents: Iterable[Mapping[str, Any]], *, on_problem: OnProblem | None = None
    ) -> WriteReport:
        """Add documents, or replace them by id. On return they are durable and searchable."""
        with self._parts.indexer.writing(handler_of(on_problem)) as write:
            return write.add(documents)

    def update(
        self, changes: Iterable[Mapping[str, Any]], *, on_problem: OnProblem | None = None
    ) -> WriteReport:
        """Change some fields of existing documents. None removes a field."""
        with self._parts.indexer.writing(handler_of(on_problem)) as write:
            return write.update(changes)

    def delete(self, ids: Iterable[str | int]) -> int:
        """Delete documents, and count those that existed."""
        with self._parts.indexer.writing() as write:
            return write.delete(ids)

    def get(self, id: str | int) -> Document | None:
        return self._parts.store.get([as_id(id)]).get(as_id(id))

    def load(self, source: Source, **options: Any) -> "LoadReport":
        """Add the records of a file, or the files of a folder. See docs/loading.md."""
        from dotori.ingest import LoadRequest, load

        return load(self, LoadRequest.of({"source": source, **options}), self._progress)

    def crawl(self, urls: str | Iterable[str], **options: Any) -> "CrawlReport":
        """Add a site's pages, or bring them up to date. See docs/crawling.md."""
        from dotori.crawl import CrawlRequest, crawl

        return crawl(self, CrawlRequest.of({"urls": urls, **options}), self._progress)

    def evaluate(self, queries: Any, qrels: Any, **options: Any) -> "EvaluationReport":
        """Measure strategies against relevance judgments. See docs/evaluation.md."""
        from dotori.evaluate import EvaluationRequest, evaluate

        request = EvaluationRequest.of({"queries": queries, "qrels": qrels, **options})
        return evaluate(self, request, self._progress)

    def search(self, query: str = "", **options: Any) -> Results:
        """Search, or with an empty query browse. See docs/searching.md for the options."""
        return self._whole.search(query, **options)

    def suggest(self, query: str = "", **options: Any) -> list[str]:
        """Complete what someone is typing. See docs/typing.md."""
        return self._whole.suggest(query, **options)

    def train(self, **options: Any) -> "TrainingReport":
        """Fit the recommenders and the ranker, and promote what wins. See docs/training.md."""
        from dotori.collection.training import train

        return train(self.folder, self._parts, options, self._progress)

    def models(self) -> "ModelList":
        """The kept versions of the recommender and of the search ranker, with their reports."""
        from dotori.learn.listing import model_list

        return model_list(self.folder)

    def rollback(self, model: str | None = None) -> int:
        """Undo the last promotion of "recommender", "ranker" or either. Gives the live version."""
        from dotori.collection.training import rollback

        return rollback(self.folder, model)

    @property
    def experiments(self) -> "Experiments":
        """A/B tests and interleaving. See docs/experiments.md."""
        from dotori.collection.experimenting import Experiments

        return Experiments(self._parts)

    def view(self, *, filter: str | None = None, fields: Iterable[str] | None = None) -> View:
        """The documents that pass a filter, with only some fields, for a less trusted reader."""
        return self._whole.view(filter=filter, fields=fields)

    def analyze(self, text: str) -> list[Word]:
        """The words of a text, each with the tokens that this collection indexes for it."""
        if not isinstance(text, str):
            raise InvalidRequest(f"Pass the text as a string, not as {type(text).__name__}.")
        index = self._parts.text_index
        return analyzer_for(*index.healing(index.snapshot).analysis).words(text)

    @property
    def settings(self) -> Settings:
        return self._parts.store.settings()

    def configure(self, changes: Mapping[str, Any]) -> Settings:
        """Change some settings, and keep the others. See docs/settings.md."""
        check_rules(self.settings.changed(changes))
        return self._parts.indexer.configure(changes)

    @property
    def fields(self) -> list[str]:
        """The dotted names of the fields that documents have."""
        return self._whole.fields

    def rebuild(self) -> None:
        """Build the index again from the store. The old one serves meanwhile."""
        self._parts.text_index.rebuild(self._progress)

    def backup(self, target: Source | None = None, **options: Any) -> "BackupReport":
        """Copy the collection into one file, while it is in use. See docs/operations.md."""
        from dotori.operations import BackupRequest, backup

        return backup(self.folder, BackupRequest.of({"target": target, **options}), self._progress)

    def export(self, target: Source, **options: Any) -> "ExportReport":
        """Write the documents, events and settings as plain files. See docs/operations.md."""
        from dotori.operations import ExportRequest, export

        request = ExportRequest.of({"target": target, **options})
        return export(self, self.events(), self.settings, request, self._progress)

    def __iter__(self) -> Iterator[Document]:
        """Every document, as they all were when the iteration began."""
        return self._parts.store.documents()

    def __contains__(self, id: str | int) -> bool:
        return self.get(id) is not None

    def __len__(self) -> int:
        index = self._parts.text_index
        return len(index.healing(index.snapshot))

    def __bool__(self) -> bool:
        return True

    def close(self) -> None:
        if parts := self._open_parts:
            self._open_parts = None
            parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Collection({str(self.folder)!r})"

    def _scoped(self) -> tuple[Parts, Scope]:
        return self._parts, Scope()

    @property
    def _parts(self) -> Parts:
        if self._open_parts is None:
            raise InvalidRequest(f"The collection {self.folder} is closed. Open it again.")
        return self._open_parts
