"""The `embed` operation: bring the vectors to what the settings ask for, and swap them in."""

import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from dotori.indexing.embedder import Embedder
from dotori.indexing.recipes import default_model, requested_changes, text_recipe
from dotori.indexing.vectors import Kind, Vectors
from dotori.model.documents import Document
from dotori.model.errors import InvalidRequest, did_you_mean
from dotori.model.protocols import Progress
from dotori.model.semantic import Embedding, EmbedRequest
from dotori.model.settings import Settings
from dotori.store.locks import lock_of
from dotori.vectors.background import BACKGROUND
from dotori.vectors.manifest import Recipe
from dotori.vectors.models.cross_encoder import CrossEncoder

log = logging.getLogger("dotori")


@dataclass(frozen=True)
class EmbedReport:
    model: str | None = None
    documents: int = 0
    """How many have a vector."""
    passages: int = 0
    embedded: int = 0
    """How many passages were new to the model."""
    rejected: int = 0
    """How many supplied vectors were of no use."""
    dimensions: int = 0
    weight: float | None = None
    """The vectors' share of a hybrid score."""
    seconds: float = 0.0


@dataclass(frozen=True)
class EmbedRun:
    vectors: Vectors
    settings: Callable[[], Settings]
    configure: Callable[[Mapping[str, Any]], Settings]
    sample: Callable[[], list[Document]]
    fields: frozenset[str]
    progress: Progress

    def __call__(self, request: EmbedRequest) -> EmbedReport:
        with lock_of(self.vectors.folder, "vectors.upkeep"):
            return self._turn_off() if request.off else self._embed(request)

    def _embed(self, request: EmbedRequest) -> EmbedReport:
        started, vectors = time.monotonic(), self.vectors
        self._check_fields(request)
        settings = self.settings()
        changes = requested_changes(request, settings)
        wanted = settings.changed({"semantic": changes})
        if not wanted.semantic.model and not wanted.semantic.vector_field:
            changes["model"] = default_model(wanted, self.sample())
            wanted = settings.changed({"semantic": changes})
        recipe = text_recipe(wanted)
        # The model must prove to work before any setting changes.
        trial = Embedder(
            recipe, vectors.embeddings, request.function or vectors.functions.get(recipe.model)
        )
        if recipe.model and trial.has_drifted():
            log.warning("%s gives other vectors than before. Embedding again.", recipe.model)
            vectors.spaces["text"].drop()
            vectors.embeddings.keep_only("", [])
            vectors.forget_embedders()
        if request.function:
            vectors.functions[recipe.model] = request.function
        if recipe.model:
            trial.passage_vectors(BACKGROUND)
        if request.reranker:
            CrossEncoder(request.reranker)
        self.configure({"semantic": changes})

        images = wanted.semantic.image_vector_field
        image_recipe = Recipe(vector_field=images) if images else None
        embedders = [vectors.embedder(each) for each in (recipe, image_recipe) if each]
        for embedder in embedders:
            embedder.computed = embedder.rejected = 0
        self._bring("text", recipe)
        self._bring("image", image_recipe)
        vectors.catch_up(self.progress)
        with vectors.spaces["text"].locked():
            snapshot = vectors.snapshot()
            assert snapshot
            in_use = snapshot.digests().tolist()
            vectors.embeddings.keep_only(recipe.signature, in_use + trial.digests(BACKGROUND))
        weight = wanted.semantic.weight
        return EmbedReport(
            model=recipe.model,
            documents=len(snapshot),
            passages=len(in_use),
            embedded=embedders[0].computed,
            rejected=sum(embedder.rejected for embedder in embedders),
            dimensions=snapshot.dimensions,
            weight=snapshot.manifest.edition.weight if weight is None else weight,
            seconds=time.monotonic() - started,
        )

    def _bring(self, kind: Kind, recipe: Recipe | None) -> None:
        space = self.vectors.spaces[kind]
        if recipe is None:
            space.drop()
        elif not (serving := space.snapshot()) or serving.manifest.edition.recipe != recipe:
            writer = space.draft(recipe, self.progress)
            draft = writer.draft()
            if self.fields and recipe.vector_field and not recipe.model and not len(draft):
                log.warning('No document has a vector in "%s" yet.', recipe.vector_field)
            if recipe.model:
                self.progress("Calibrating", 0, None)
            writer.edition = self.vectors.calibrated(draft)
            space.swap(writer)

    def _turn_off(self) -> EmbedReport:
        self.configure({"semantic": dict.fromkeys([*Embedding.model_fields, "weight", "reranker"])})
        if self.vectors.exist:
            for space in self.vectors.spaces.values():
                space.drop()
            self.vectors.embeddings.keep_only("", [])
            self.vectors.forget_embedders()
        return EmbedReport()

    def _check_fields(self, request: EmbedRequest) -> None:
        for name in request.fields or ():
            if self.fields and not any(map(Recipe(fields=(name,)).reads, self.fields)):
                hint = did_you_mean(name, self.fields)
                raise InvalidRequest(f'fields: no document has "{name}".{hint}')
