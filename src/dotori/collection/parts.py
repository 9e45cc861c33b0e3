"""The parts of a collection, and their places in its folder."""

from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from dotori.collection.arms import Arms
from dotori.collection.indexes import INDEX_FOLDER, indexes_of
from dotori.collection.learning import learned
from dotori.collection.recommending import Behaviour
from dotori.indexing.indexer import Indexer
from dotori.indexing.vectors import Vectors
from dotori.model.errors import InvalidRequest, NotFound, StorageError
from dotori.model.given import as_path
from dotori.model.index import Index
from dotori.model.protocols import Progress, Store
from dotori.model.retrieval import Snapshot
from dotori.operations import finish_restore
from dotori.ranking.reranking import Signals
from dotori.search.searcher import Searcher
from dotori.search.suggestions import Suggester
from dotori.search.tuning import Tuner
from dotori.store.database import exists
from dotori.store.documents import STORE_FILE, DocumentStore


def prepared_folder(folder: str | PathLike[str], create: bool) -> Path:
    if not isinstance(folder, str | PathLike) or not str(folder):
        raise InvalidRequest(f"A collection is named by the path of its folder, not by {folder!r}.")
    path = as_path(folder).absolute()
    try:
        finish_restore(path)
        if exists(path / STORE_FILE):
            return path
        if not create:
            raise NotFound(
                f"{folder} is not a collection. Create it with: dotori add {folder} FILE"
            )
        if (path / INDEX_FOLDER).exists():
            raise StorageError(
                f"{folder} has an {INDEX_FOLDER} folder but no {STORE_FILE}. If it was a "
                "collection, restore that file from a backup. Otherwise choose another folder."
            )
        path.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        cause = "a file has that name" if isinstance(error, FileExistsError) else error
        raise StorageError(f"{folder} cannot be a collection's folder: {cause}.") from error
    return path


class Parts(NamedTuple):
    store: Store
    text_index: Index
    vectors: Vectors
    indexer: Indexer
    tuner: Tuner
    searcher: Searcher
    suggester: Suggester
    behaviour: Behaviour
    arms: Arms

    @classmethod
    def of(cls, folder: Path, progress: Progress) -> Self:
        store = DocumentStore(folder)
        index, links, vectors = indexes_of(folder, store)
        indexer = Indexer(store, index, links, vectors, progress)
        behaviour = Behaviour(folder, store, progress)
        tuner = Tuner(store, links.ranks)
        trained = learned(store, behaviour.requests, behaviour.ranker, behaviour.funnel)
        searcher = Searcher(store, tuner, vectors, behaviour.requests, trained)
        suggester = Suggester(tuner, behaviour.requests)
        arms = Arms(folder, links.ranks)
        return cls(store, index, vectors, indexer, tuner, searcher, suggester, behaviour, arms)

    def knowledge(self, snapshot: Snapshot) -> Signals:
        return self.behaviour.recommender(self).knowledge(snapshot)

    def close(self) -> None:
        self.arms.close()
        self.vectors.close()
        self.behaviour.close()
        self.tuner.forget()
        self.searcher.forget()
        self.text_index.close()
        self.store.close()
