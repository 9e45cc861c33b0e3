"""Give documents and queries their vectors, computing only those that the store lacks."""

import logging
from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from dotori.model.documents import Document
from dotori.model.protocols import Changes
from dotori.model.semantic import MAX_DIMENSIONS, EmbeddingFunction, NotEmbedded
from dotori.store.embeddings import EmbeddingStore, digest_of
from dotori.vectors.background import BACKGROUND, Background
from dotori.vectors.codes import Codes
from dotori.vectors.manifest import FUNCTION, Recipe
from dotori.vectors.models.encoders import embedded, model_function, steadied, unit
from dotori.vectors.segment import Rows

log = logging.getLogger("dotori")

TEXTS_PER_COMMIT = 128
"""An interruption loses no more work than this."""
_WARNINGS = 5

Floats = NDArray[np.float32]


class Embedder:
    def __init__(
        self, recipe: Recipe, store: EmbeddingStore, function: EmbeddingFunction | None = None
    ) -> None:
        self.recipe = recipe
        self.function = function
        self.computed = 0
        """How many texts the model has embedded."""
        self.rejected = 0
        """How many documents brought a vector that was of no use."""
        self._store = store
        self.query_vector = lru_cache(maxsize=256)(self._query_vector)

    def digests(self, texts: Sequence[str]) -> list[int]:
        return [digest_of(self.recipe.passage_prefix + text) for text in texts]

    def stored_vectors(self, texts: Sequence[str]) -> list[Floats | None]:
        digests = self.digests(texts)
        return list(map(self._store.get(self.recipe.signature, digests).get, digests))

    def passage_vectors(self, texts: Sequence[str], keep: bool = True) -> list[Floats]:
        digests = self.digests(texts)
        known = self._store.get(self.recipe.signature, digests)
        missing = {d: text for d, text in zip(digests, texts, strict=True) if d not in known}
        waiting = list(missing)
        for start in range(0, len(waiting), TEXTS_PER_COMMIT):
            batch = waiting[start : start + TEXTS_PER_COMMIT]
            vectors = self._run([self.recipe.passage_prefix + missing[digest] for digest in batch])
            # Rounded as the store will give them back, so that a rebuild changes no score.
            fresh = dict(zip(batch, vectors.astype(np.float16).astype(np.float32), strict=True))
            if keep:
                self._store.put(self.recipe.signature, fresh)
                self.computed += len(batch)
            known |= fresh
        return [known[digest] for digest in digests]

    def query_vectors(self, texts: Sequence[str]) -> Floats:
        batches = (
            texts[at : at + TEXTS_PER_COMMIT] for at in range(0, len(texts), TEXTS_PER_COMMIT)
        )
        prefix = self.recipe.query_prefix
        return np.vstack([self._run([prefix + text for text in batch]) for batch in batches])

    @cached_property
    def background(self) -> Background:
        return Background(np.array(self.passage_vectors(BACKGROUND)))

    def has_drifted(self) -> bool:
        """Whether another model or function has taken the name of the stored vectors."""
        now = self._run([self.recipe.passage_prefix + text for text in BACKGROUND[:2]])
        digests = self.digests(BACKGROUND[:2])
        before = self._store.get(self.recipe.signature, digests)
        pairs = ((before[d], v) for d, v in zip(digests, now, strict=True) if d in before)
        return any(a.shape != b.shape or np.linalg.norm(a - b) > 0.1 for a, b in pairs)

    def rows(self, changes: Changes, dimensions: int) -> tuple[Rows, set[str]]:
        """The rows for some changes, and the fields that they came from."""
        documents = {k: d for k, d in zip(changes.keys, changes.documents, strict=True) if d}
        own = self._supplied(documents, dimensions)
        splits = {}
        if self.recipe.model:
            splits = {key: self.recipe.split(d) for key, d in documents.items() if key not in own}
        texts = [text for each in splits.values() for text in each.texts()]
        vectors = [*own.values(), *self.passage_vectors(texts)]
        rows = Rows(
            np.array([*own, *(key for key, each in splits.items() for _ in each.spans)], np.int64),
            np.array([0] * len(own) + self.digests(texts), np.int64),
            Codes.of(np.array(vectors) if vectors else np.empty((0, dimensions), np.float32)),
            np.array(changes.keys, np.int64),
        )
        fields = {field for each in splits.values() for field in each.fields}
        return rows, fields | ({self.recipe.vector_field or ""} if own else set())

    def _supplied(self, documents: dict[int, Document], dimensions: int) -> dict[int, Floats]:
        field = self.recipe.vector_field
        values = {key: _value_at(d, field) for key, d in documents.items()} if field else {}
        given = {key: _as_vector(v) for key, v in values.items() if v not in (None, "", [])}
        lengths = Counter(len(vector) for vector in given.values() if len(vector))
        if given and self.recipe.model:
            dimensions = self.background.dimensions
        dimensions = dimensions or max(lengths, key=lengths.__getitem__, default=0)
        usable = {key: v for key, v in given.items() if len(v) == dimensions > 0}
        for key in sorted(given.keys() - usable.keys()):
            self.rejected += 1
            if self.rejected <= _WARNINGS:
                wanted = f"a list of {dimensions or 'some'} numbers, not all zero"
                log.warning(
                    '"%s": %s is left out. It must be %s.', documents[key]["id"], field, wanted
                )
        return usable

    def _query_vector(self, text: str) -> Floats:
        vector: Floats = self.query_vectors([text])[0]
        return vector

    def _run(self, texts: Sequence[str]) -> Floats:
        return embedded(self.function or self._model, texts)

    @cached_property
    def _model(self) -> EmbeddingFunction:
        model = self.recipe.model
        if model is None:
            raise NotEmbedded(
                "The documents brought their own vectors, so no model can embed a query. "
                "Search with `vector`, or name their model in `embed`."
            )
        if model.startswith(FUNCTION):
            raise NotEmbedded(
                f'The vectors come from the function "{model.removeprefix(FUNCTION)}", which this '
                "process has not been given. Call embed(function=...) after opening the collection."
            )
        function = model_function(model, self.recipe.pooling, self.recipe.passage_tokens)
        return steadied(model, function)


def _value_at(document: Document, field: str) -> Any:
    if field in document:
        return document[field]
    outer, _, inner = field.partition(".")
    return _value_at(document[outer], inner) if isinstance(document.get(outer), dict) else None


def _as_vector(value: Any) -> Floats:
    """A unit vector, or an empty one. A spreadsheet's cell holds its list as text."""
    try:
        vector = np.array(orjson.loads(value) if isinstance(value, str) else value, np.float64)
    except (TypeError, ValueError):
        return np.empty(0, np.float32)
    usable = vector.ndim == 1 and len(vector) <= MAX_DIMENSIONS and np.isfinite(vector).all()
    return unit(vector / abs(vector).max()) if usable and vector.any() else np.empty(0, np.float32)
