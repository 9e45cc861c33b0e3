"""Answer search requests from the latest snapshot and settings."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from dotori.analysis import analyzer_for
from dotori.model.protocols import Store
from dotori.model.requests import SearchRequest
from dotori.model.retrieval import Retrieval, Scoring, Snapshot
from dotori.model.scope import Scope, Visible
from dotori.model.settings import Settings
from dotori.model.strategies import STRATEGIES, Strategy
from dotori.query.planner import Planner
from dotori.query.scoping import check_fields, scoped_filter
from dotori.query.syntax import Node, Text, parse
from dotori.ranking.weights import scoring_for
from dotori.results import Page, Results, Understanding
from dotori.search.facets import facets_of
from dotori.search.funnel import Funnel


class _Tuning(NamedTuple):
    """What is derived from one version of the settings."""

    settings: Settings
    scoring: Callable[[Strategy, Visible], Scoring]


class Searcher:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._latest: tuple[object, _Tuning] | None = None

    def search(self, snapshot: Snapshot, request: SearchRequest, scope: Scope) -> Results:
        check_fields(request, scope)
        filter = scoped_filter(request.filter, scope)
        settings, scoring = self._tuning(snapshot)
        strategy = STRATEGIES[request.strategy]
        analyzer = analyzer_for(*snapshot.analysis)
        query = request.query
        node: Node = Text(query)
        if request.syntax != "plain":
            node = parse(query, lambda name: name in snapshot.fields and name in scope.visible)
        planner = Planner(analyzer, snapshot.terms_starting, strategy, request.needs_every_word)
        plan = planner.plan(query, node)
        condition = None if plan.is_any_clause else plan.condition
        retrieval = Retrieval(plan.clauses, condition, scoring(strategy, scope.visible), filter)
        funnel = Funnel(snapshot, request, plan, retrieval, settings.proximity * strategy.proximity)

        best = funnel.page()
        highlighter = partial(funnel.highlighter, analyzer)
        hits = Page.hits(snapshot, best, self._store, settings, scope.visible, highlighter)
        if request.explain:
            for index, hit in enumerate(hits):
                hit.explanation = funnel.explain(best.take(slice(index, index + 1)))
        return Results(hits, funnel.total, facets_of(funnel.matches, request), Understanding())

    def close(self) -> None:
        self._latest = None

    def _tuning(self, snapshot: Snapshot) -> _Tuning:
        """`configure` publishes a snapshot, so the settings need reading only for a new one."""
        latest = self._latest
        if latest is None or latest[0] is not snapshot:
            settings = self._store.settings()
            if latest is None or latest[1].settings != settings:
                latest = snapshot, _Tuning(settings, lru_cache(partial(scoring_for, settings)))
            self._latest = latest = snapshot, latest[1]
        return latest[1]
