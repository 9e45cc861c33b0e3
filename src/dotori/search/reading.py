"""The stages that open the best documents: finding their passages, and rereading them."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from dotori.indexing.recipes import reading_recipe
from dotori.model.conditions import Keys
from dotori.model.retrieval import Matches
from dotori.results import Hit
from dotori.results.passages import Passage, PassageHit
from dotori.search.funnel import Funnel
from dotori.search.outages import Outages
from dotori.search.passages import SOURCE_DOCUMENTS, PassageFinder
from dotori.search.rereading import Judge, RereadRanking, reread_passages
from dotori.search.sensing import Sense
from dotori.search.state import Search
from dotori.search.windows import Ranking
from dotori.vectors.models.cross_encoder import CrossEncoder


class PassageReader:
    def __init__(self) -> None:
        self._outages = Outages()
        self._cross_encoder = lru_cache(maxsize=1)(CrossEncoder)

    def reread(self, search: Search, ranking: Ranking, sense: Sense | None) -> Ranking:
        window = ranking.top(search.settings.semantic.rerank_depth)
        if len(window.keys) < 2 or not (judge := self._judge(search)):
            return ranking
        return RereadRanking(ranking, window, search.hits(window), _finder(search, sense), judge)

    def passages(
        self, search: Search, funnel: Funnel, sense: Sense | None
    ) -> tuple[list[Hit], Callable[[], int], Matches]:
        """A page of passages, how many there are in all, and the documents that those are from."""
        request = search.request
        sources = search.hits(best := funnel.best(SOURCE_DOCUMENTS))
        found = _finder(search, sense).best(sources)
        if search.is_reread and (judge := self._judge(search)):
            found = reread_passages(found, search.settings.semantic.rerank_depth, judge)
        hits: list[Hit] = []
        for place, span, _, explanation in found[request.offset : request.offset + request.limit]:
            passage = Passage(span.text, span.field, span.start, span.end, span.heading or None)
            hits.append(PassageHit(sources[place], explanation.value, passage))
            hits[-1].explanation = explanation if request.explain else None
        keys = best.keys[np.array([each.place for each in found], np.intp)]
        return hits, found.__len__, search.keyword.matching(Keys(frozenset(keys.tolist()))).matches

    def _judge(self, search: Search) -> Judge | None:
        name = search.settings.semantic.reranker or ""
        model = self._outages.attempt(name, partial(self._cross_encoder, name))
        return partial(model.logits, search.intent().text) if model else None


def _finder(search: Search, sense: Sense | None) -> PassageFinder:
    recipe = sense.embedder.recipe if sense else reading_recipe(search.settings)
    return PassageFinder(recipe.split, search.keyword.text_scorer(search.analyzer), sense)
