"""The method of a collection that turns on search by meaning."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dotori.indexing.embedder import Embedder
from dotori.indexing.vectors import VECTORS_FOLDER, Homes, Vectors
from dotori.model.documents import Document
from dotori.model.index import Index
from dotori.model.protocols import Progress, Store
from dotori.model.semantic import EmbedRequest
from dotori.vectors.folder import VectorFolder

if TYPE_CHECKING:
    from dotori.collection.parts import Parts
    from dotori.indexing.embedding import EmbedReport

LANGUAGE_SAMPLE = 200


def vectors_of(folder: Path, store: Store, index: Index, homes: Homes | None = None) -> Vectors:
    """The vectors are kept in the folder, unless they are given other homes."""

    def in_folder(kind: str) -> VectorFolder:
        return VectorFolder(folder / VECTORS_FOLDER / kind)

    def calibrate(embedder: Embedder) -> float:
        from dotori.search.calibration import SAMPLE_DOCUMENTS, calibrated_weight

        sample = _sample(store, index, SAMPLE_DOCUMENTS)
        return calibrated_weight(sample, store.settings(), embedder)

    return Vectors(folder, store, calibrate, homes or in_folder)


def _sample(store: Store, index: Index, count: int) -> list[Document]:
    from dotori.search.calibration import sample_of

    return index.healing(lambda: sample_of(index.snapshot(), store, count))


class Embedding:
    if TYPE_CHECKING:
        _progress: Progress

        @property
        def _parts(self) -> "Parts": ...

    def embed(self, model: str | Path | None = None, **options: Any) -> "EmbedReport":
        """Turn on search by meaning, and return when it is ready. See docs/semantic.md."""
        from dotori.indexing.embedding import EmbedRun

        request = EmbedRequest.of(options if model is None else {"model": model, **options})
        parts = self._parts
        store, index = parts.store, parts.text_index
        sample = partial(_sample, store, index, LANGUAGE_SAMPLE)
        fields = index.healing(index.snapshot).fields
        return EmbedRun(
            parts.vectors, store.settings, parts.indexer.configure, sample, fields, self._progress
        )(request)
