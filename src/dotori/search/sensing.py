"""Take one search to the vectors: which documents it may find there, and with what query vector."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.indexing.embedder import Embedder
from dotori.model.conditions import EVERYTHING, Condition, all_of, any_of
from dotori.model.retrieval import Candidates, KeySet, Snapshot
from dotori.search.focus import focused
from dotori.search.meaning import Meaning
from dotori.search.state import Search
from dotori.vectors.background import Background
from dotori.vectors.models.encoders import unit
from dotori.vectors.snapshot import VectorSnapshot


class Sense(NamedTuple):
    """What judging passages by meaning takes."""

    meaning: Meaning
    embedder: Embedder
    weight: float


class Sensor:
    def __init__(self) -> None:
        self._everything: tuple[Snapshot, KeySet] | None = None

    def meaning(
        self, search: Search, leaders: Candidates, vectors: VectorSnapshot, embedder: Embedder
    ) -> Meaning:
        in_scope = self._allowed(search.snapshot, search.scope.filter)
        allowed = self._within_reach(search, in_scope)

        def of(query: NDArray[np.float32], background: Background | None) -> Meaning:
            return Meaning(vectors, query, background, search.settings.semantic, in_scope, allowed)

        if given := search.request.vector:
            return of(unit(np.array(given) / max(map(abs, given))), None)
        # As typed comes first: "couch" is no typo to a model, though documents know only "touch".
        texts = [search.intent(as_typed=True).text] if search.found.corrected else []
        texts.append(search.intent().text)
        if search.strategy.fusion == "hybrid":
            texts = [
                t for text in texts for t in (focused(text, search, leaders, in_scope.size), text)
            ]
        *preferred, last = dict.fromkeys(texts)
        for text in preferred:
            if (meaning := of(embedder.query_vector(text), embedder.background)).is_about_anything:
                return meaning
        return of(embedder.query_vector(last), embedder.background)

    def forget(self) -> None:
        self._everything = None

    def _within_reach(self, search: Search, in_scope: KeySet) -> KeySet:
        snapshot, filter = search.snapshot, search.found.retrieval.filter
        if (demanded := _demanded(search)) == EVERYTHING:
            return in_scope if filter is search.scope.filter else self._allowed(snapshot, filter)
        wanted = demanded if filter is None else all_of([filter, demanded])
        return snapshot.allowed(wanted, search.found.retrieval.scoring)

    def _allowed(self, snapshot: Snapshot, filter: Condition | None) -> KeySet:
        if filter is not None:
            return snapshot.allowed(filter)
        known = self._everything
        if known is None or known[0] is not snapshot:
            known = self._everything = snapshot, snapshot.allowed(None)
        return known[1]


def _demanded(search: Search) -> Condition:
    intent = search.intent()
    parts = [search.condition(intent.demands)]
    if intent.codes and search.strategy.fusion == "hybrid":
        codes = any_of(search.condition([code]) for code in intent.codes)
        parts += [codes] if search.found.matches.exists(codes) else []
    return all_of(parts)
