"""One request on its way from sources to a page of hits."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from dotori.model.conditions import Condition, Not
from dotori.model.errors import NotFound
from dotori.model.protocols import Store
from dotori.model.recommending import ListRequest
from dotori.model.retrieval import Candidates
from dotori.model.scope import Scope
from dotori.query.scoping import scoped_filter
from dotori.ranking.reranking import Placement, Plan, Reranked
from dotori.recommend.knowledge import Knowledge
from dotori.recommend.reasons import give_reasons
from dotori.recommend.sources import Found, Keys, Source, Why
from dotori.recommend.trials import Trial, Trials
from dotori.recommend.visitor import Visitor
from dotori.results import Hit, Page


class Listing:
    def __init__(self, known: Knowledge, request: ListRequest, scope: Scope, store: Store) -> None:
        self.known = known
        self.request = request
        self._scope = scope
        self._store = store
        self._catalogue = catalogue = known.catalogue
        filter = scoped_filter(request.filter, scope)
        reranker = catalogue.reranker
        self._plan = reranker.plan("", filter) or Plan(reranker.options, filter)
        self.allowed = catalogue.mask(self._plan.filter).copy()
        self.alike = partial(known.alike, filter=self._plan.filter, visible=scope.visible)
        self.trial: Trial | None = None
        """The new item that was given a slot, if any was."""
        self._answers: list[Found] = []
        self._best: dict[Condition | None, tuple[int, Candidates]] = {}

    def keys_of(self, ids: Sequence[str], required: bool = False) -> list[int]:
        found = self._catalogue.keys_of(ids, self._scope.filter)
        if required and not found:
            raise NotFound(f'No document has the id "{ids[0]}".')
        return [found[id] for id in ids if id in found]

    def exclude(self, keys: Keys | list[int]) -> None:
        keys = np.asarray(keys, np.int64)
        self.allowed[keys[keys < len(self.allowed)]] = False

    def hits(self, source: Source, visitor: Visitor, trials: Trials | None = None) -> list[Hit]:
        catalogue, offset = self._catalogue, self.request.offset
        depth = offset + self.request.limit
        reserved = self._reserve(source, trials, depth) if trials else []
        top = partial(self._top, source)
        ranked = self._plan.rerank(catalogue.snapshot, top, depth, self.known, reserved)
        # Scores fall along the list, whatever reranking moved.
        scores = ranked.candidates.scores
        scores[np.isin(ranked.candidates.keys, list(ranked.placed))] = scores.max(initial=0)
        page = ranked.candidates._replace(scores=np.minimum.accumulate(scores))
        page = page.take(slice(offset, None))
        hits = Page.hits(
            catalogue.snapshot, page, self._store, catalogue.settings, self._scope.visible
        )
        give_reasons(hits, self._whys(ranked, page.keys), catalogue, self._scope, visitor)
        return hits

    def _top(self, source: Source, count: int, within: Condition | None) -> Candidates:
        asked, best = self._best.get(within, (-1, None))
        if best is None or asked < count:
            allowed = (
                self.allowed if within is None else self.allowed & self._catalogue.mask(within)
            )
            self._answers.append(found := source(allowed, count))
            best = self._catalogue.snapshot.candidates(found.keys, found.scores)
            self._best[within] = count, best
        return best.take(slice(count))

    def _reserve(self, source: Source, trials: Trials, depth: int) -> list[Placement]:
        settings = self._catalogue.settings.recommend
        position, unburied = settings.trial_position, self._plan.buried and Not(self._plan.buried)
        best = self._top(source, max(depth + 1, settings.window, position), unburied)
        allowed = self.allowed & self._catalogue.mask(unburied)
        self.trial = trials.choose(allowed, best.keys[:position], self.request)
        if self.trial is None:
            return []
        return [
            Placement(position, self._catalogue.candidates(np.array([self.trial.key])), "explore")
        ]

    def _whys(self, ranked: Reranked, keys: Keys) -> list[Why]:
        whys = {key: Why(kind) for key, kind in ranked.placed.items()}
        for found in self._answers:
            theirs = set(found.keys.tolist())
            if open := [key for key in keys.tolist() if key in theirs and key not in whys]:
                whys.update(zip(open, found.why(np.array(open)), strict=True))
        return [whys[key] for key in keys.tolist()]
