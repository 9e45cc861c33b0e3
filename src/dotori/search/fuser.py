"""Decide what part the vectors play in one search."""

from typing import NamedTuple

import numpy as np

from dotori.indexing.embedder import Embedder
from dotori.indexing.vectors import Vectors
from dotori.model.conditions import EVERYTHING, Condition, Keys, all_of, any_of
from dotori.model.errors import HiddenField
from dotori.model.retrieval import Snapshot
from dotori.model.semantic import NotEmbedded
from dotori.search.fused import BLENDED, HybridRanking, RrfRanking, SemanticRanking, keys_of
from dotori.search.intent import Intent
from dotori.search.meaning import Meaning
from dotori.search.outages import Outages
from dotori.search.state import Search
from dotori.search.windows import Ranking
from dotori.vectors.models.encoders import unit
from dotori.vectors.snapshot import Allowed, VectorSnapshot


class Sense(NamedTuple):
    """What judging passages by meaning takes."""

    meaning: Meaning
    embedder: Embedder
    weight: float


class Fuser:
    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors
        self._outages = Outages()
        self._everything: tuple[Snapshot, Allowed] | None = None

    def fuse(self, search: Search) -> tuple[Ranking, Sense | None]:
        request, found, keyword = search.request, search.found, search.keyword
        vectors = self._usable_vectors(search)
        intent = search.intent()
        if vectors is None or (request.vector is None and not _has_a_use(search, intent)):
            return keyword, None
        embedder = self._vectors.embedder(vectors.manifest.edition.recipe)
        if search.strategy.is_best_effort and request.vector is None:
            meaning = self._outages.attempt(
                embedder, lambda: self._meaning(search, intent, vectors, embedder)
            )
        else:
            meaning = self._meaning(search, intent, vectors, embedder)
        if meaning is None:
            return keyword, None

        weights = (
            request.semantic_weight,
            search.settings.semantic.weight,
            vectors.manifest.edition.weight,
        )
        weight = next(weight for weight in weights if weight is not None)
        fusion = search.strategy.fusion if found.plan.condition != EVERYTHING else "semantic"
        sense = Sense(meaning, embedder, 1.0 if fusion == "semantic" else weight)
        leaders = keyword.top(BLENDED if fusion == "hybrid" else 1)
        is_on_topic = len(leaders.keys) > 0 or meaning.is_about_anything
        if fusion == "hybrid":
            if is_on_topic and weight and _admits_neighbours(search, len(leaders.keys) > 0):
                keyword = keyword.also_matching(Keys(frozenset(meaning.related().tolist())))
            return keyword if request.sort else HybridRanking(
                keyword, leaders, meaning, weight
            ), sense

        nearest = search.snapshot.candidates(*meaning.nearest)
        if not is_on_topic or (fusion == "rrf" and request.vector is None and not intent.is_open):
            nearest = nearest.take(slice(0))
        elif request.match == "all" and not request.relax:
            nearest = nearest.take(found.matches.passing(found.plan.condition, nearest))
        if request.sort:
            widen = keyword.matching if fusion == "semantic" else keyword.also_matching
            return widen(keys_of(nearest)), sense
        return (SemanticRanking if fusion == "semantic" else RrfRanking)(keyword, nearest), sense

    def forget(self) -> None:
        self._everything = None

    def _usable_vectors(self, search: Search) -> VectorSnapshot | None:
        is_optional = search.strategy.is_best_effort and search.request.vector is None
        vectors = self._vectors.snapshot()
        if vectors and vectors.is_within(search.scope.visible):
            return None if is_optional and not vectors.manifest.edition.recipe.model else vectors
        if is_optional:
            return None
        if vectors:
            raise HiddenField(
                "The vectors hold fields that you may not read. The owner can embed only the "
                "visible ones, with `fields`. The default strategy searches by keyword meanwhile."
            )
        raise NotEmbedded(
            "Search by meaning is not ready. Turn it on, or let it finish, with: "
            f"dotori embed {self._vectors.folder.name}"
        )

    def _meaning(
        self, search: Search, intent: Intent, vectors: VectorSnapshot, embedder: Embedder
    ) -> Meaning:
        snapshot, request, filter = search.snapshot, search.request, search.found.retrieval.filter
        allowed = in_scope = self._allowed(snapshot, search.scope.filter)
        if (demanded := _demanded(search, intent)) != EVERYTHING:
            keys = snapshot.keys_passing(filter)
            passing = snapshot.candidates(keys, np.zeros(len(keys)))
            allowed = Allowed.of(keys[search.found.matches.passing(demanded, passing)])
        elif filter is not search.scope.filter:
            allowed = self._allowed(snapshot, filter)
        if request.vector is not None:
            query = unit(np.array(request.vector) / max(map(abs, request.vector)))
            return Meaning(vectors, query, None, search.settings.semantic, in_scope, allowed)

        def meaning_of(text: str) -> Meaning:
            query = embedder.query_vector(text)
            return Meaning(
                vectors, query, embedder.background, search.settings.semantic, in_scope, allowed
            )

        # "couch" is no typo to a model, even where the documents know only "touch".
        if search.found.corrected:
            typed = meaning_of(search.intent(as_typed=True).text)
            if typed.is_about_anything:
                return typed
        return meaning_of(intent.text)

    def _allowed(self, snapshot: Snapshot, filter: Condition | None) -> Allowed:
        if filter is not None:
            return Allowed.of(snapshot.keys_passing(filter))
        known = self._everything
        if known is None or known[0] is not snapshot:
            known = self._everything = snapshot, Allowed.of(snapshot.keys_passing(None))
        return known[1]


def _has_a_use(search: Search, intent: Intent) -> bool:
    if search.found.plan.condition == EVERYTHING or not intent.text:
        return False
    if search.strategy.fusion != "hybrid":
        return True
    # Half a word means little to a model, so while keywords keep up with typing they work alone.
    is_typing = search.request.prefix and not search.found.dropped
    return intent.is_open and not (is_typing and len(search.keyword.top(1).keys))


def _admits_neighbours(search: Search, has_hits: bool) -> bool:
    """Where every word is wanted, meaning is a fallback, and only if the request allows one."""
    request = search.request
    if not request.needs_every_word:
        return True
    return (request.relax or not request.match) and bool(search.found.dropped or not has_hits)


def _demanded(search: Search, intent: Intent) -> Condition:
    parts = [search.condition(intent.demands)]
    if intent.codes and search.strategy.fusion == "hybrid":
        codes = any_of(search.condition([code]) for code in intent.codes)
        parts += [codes] if search.found.matches.exists(codes) else []
    return all_of(parts)
