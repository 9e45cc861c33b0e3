"""Answer search requests from the latest snapshot and settings."""

import time
from collections.abc import Callable
from functools import partial

from dotori.model.conditions import any_of
from dotori.model.protocols import Store
from dotori.model.requests import SearchRequest
from dotori.model.retrieval import Retrieval, Snapshot
from dotori.model.scope import Scope
from dotori.model.strategies import STRATEGIES
from dotori.query.interpreter import Interpreter
from dotori.query.scoping import check_fields, scoped_filter
from dotori.ranking.reranking import Signals
from dotori.results import Page, Results, Understanding
from dotori.search.facets import facets_of
from dotori.search.funnel import Funnel
from dotori.search.keyword import KeywordRanking
from dotori.search.tuning import Tuner
from dotori.store.events import RequestLog, Shown


class Searcher:
    def __init__(self, store: Store, tuner: Tuner, log: RequestLog) -> None:
        self._store = store
        self._tuner = tuner
        self._log = log

    def search(
        self,
        snapshot: Snapshot,
        request: SearchRequest,
        scope: Scope,
        behaviour: Callable[[Snapshot], Signals],
    ) -> Results:
        check_fields(request, scope)
        settings, scoring, thesaurus, reranker, boosts = self._tuner.tuning(snapshot)
        strategy = STRATEGIES[request.strategy]
        filter = scoped_filter(request.filter, scope)
        if rules := reranker.plan(request.query, filter):
            filter = rules.filter
        if request.sort or not strategy.signals:
            rules = None
        boosts = boosts if strategy.signals else None

        blank = Retrieval({}, None, scoring(strategy, scope.visible), filter, boosts)
        interpreter = Interpreter(snapshot, request, scope, blank, strategy, thesaurus)
        plan, retrieval, matches, corrected, dropped = interpreter.interpret(settings.typos)
        if rules and rules.placed_ids:
            retrieval = retrieval._replace(condition=any_of([plan.condition, rules.placed_ids]))
            matches = snapshot.match(retrieval)
        closeness = settings.proximity * strategy.proximity
        ranking = KeywordRanking(snapshot, plan, retrieval, matches, closeness)

        funnel = Funnel(snapshot, request, ranking, rules, behaviour)
        best = funnel.page()
        highlighter = partial(ranking.highlighter, interpreter.analyzer)
        hits = Page.hits(snapshot, best, self._store, settings, scope.visible, highlighter)
        funnel.label(hits, best)
        if request.explain:
            for hit, explanation in zip(hits, ranking.explain(best, boosts, scope.visible), strict=True):
                hit.explanation = explanation
        total = partial(matches.count, request.group_by)
        understood = Understanding(corrected, dropped)
        results = Results(hits, total, facets_of(matches, request), understood)
        if request.user is not None:
            self._log.add(_shown(request, results), settings.events)
        return results


def _shown(request: SearchRequest, results: Results) -> Shown:
    return Shown(
        id=results.request_id,
        timestamp=time.time(),
        user=request.user,
        kind="typing" if request.prefix else "search",
        query=request.query,
        strategy=request.strategy,
        offset=request.offset,
        trial=None,
        items=[hit.id for hit in results.hits],
        details={},
    )
