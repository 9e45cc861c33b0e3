"""Decide what part the vectors play in one search."""

from functools import partial

from dotori.indexing.vectors import Vectors
from dotori.model.conditions import EVERYTHING, Keys
from dotori.model.errors import HiddenField
from dotori.model.retrieval import Candidates
from dotori.model.semantic import NotEmbedded
from dotori.search.fused import BLENDED, HybridRanking, RrfRanking, SemanticRanking, keys_of
from dotori.search.meaning import Meaning
from dotori.search.outages import Outages
from dotori.search.sensing import Sense, Sensor
from dotori.search.state import Search
from dotori.search.windows import Ranking
from dotori.vectors.snapshot import VectorSnapshot


class Fuser:
    def __init__(self, vectors: Vectors) -> None:
        self._vectors = vectors
        self._outages = Outages()
        self._sensor = Sensor()

    def fuse(self, search: Search) -> tuple[Ranking, Sense | None]:
        request, keyword = search.request, search.keyword
        if (vectors := self._usable_vectors(search)) is None:
            return keyword, None
        edition = vectors.manifest.edition
        weights = request.semantic_weight, search.settings.semantic.weight, edition.weight
        weight = next(weight for weight in weights if weight is not None)
        if request.vector is None and not _has_a_use(search, weight):
            return keyword, None
        has_words = search.found.plan.condition != EVERYTHING
        fusion = search.strategy.fusion if has_words else "semantic"
        is_blend = fusion == "hybrid" and not request.sort
        leaders = keyword.top(BLENDED) if is_blend else keyword.matches.top(1)

        embedder = self._vectors.embedder(edition.recipe)
        find = partial(self._sensor.meaning, search, leaders, vectors, embedder)
        meaning = self._outages.attempt(embedder, find) if search.is_best_effort else find()
        if meaning is None:
            return keyword, None
        sense = Sense(meaning, embedder, 1.0 if fusion == "semantic" else weight)
        if fusion == "hybrid":
            return _blended(search, leaders, meaning, weight), sense
        nearest = _nearest(search, leaders, meaning)
        if request.sort:
            widen = keyword.matching if fusion == "semantic" else keyword.also_matching
            return widen(keys_of(nearest)), sense
        return (SemanticRanking if fusion == "semantic" else RrfRanking)(keyword, nearest), sense

    def forget(self) -> None:
        self._sensor.forget()

    def _usable_vectors(self, search: Search) -> VectorSnapshot | None:
        is_optional = search.is_best_effort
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


def _has_a_use(search: Search, weight: float) -> bool:
    intent = search.intent()
    if search.found.plan.condition == EVERYTHING or not intent.text:
        return False
    if search.strategy.fusion != "hybrid":
        return True
    # Half a word means little to a model, so while keywords keep up with typing they work alone.
    if search.request.prefix and not search.found.dropped and search.found.matches.count():
        return False
    return intent.is_open and weight > 0


def _blended(search: Search, leaders: Candidates, meaning: Meaning, weight: float) -> Ranking:
    request, keyword, has_hits = search.request, search.keyword, len(leaders.keys) > 0
    # Where every word is wanted, meaning is a fallback, and only if the request allows one.
    falls_back = (request.relax or not request.match) and (search.found.dropped or not has_hits)
    if (falls_back or not request.needs_every_word) and (has_hits or meaning.is_about_anything):
        keyword = keyword.also_matching(Keys(frozenset(meaning.related().tolist())))
    if request.sort:
        return keyword
    return HybridRanking(keyword, leaders, search.ideal_score(), meaning, weight)


def _nearest(search: Search, leaders: Candidates, meaning: Meaning) -> Candidates:
    request, found = search.request, search.found
    nearest = search.snapshot.candidates(*meaning.nearest)
    is_for_keywords = not (
        search.strategy.fusion == "semantic" or request.vector or search.intent().is_open
    )
    if is_for_keywords or not (len(leaders.keys) or meaning.is_about_anything):
        return nearest.take(slice(0))
    if request.match == "all" and not request.relax:
        return nearest.take(found.matches.passing(found.plan.condition, nearest))
    return nearest
