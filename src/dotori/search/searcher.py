"""Answer search requests from the latest snapshot and settings."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from dotori.indexing.vectors import Vectors
from dotori.model.conditions import any_of
from dotori.model.protocols import Store
from dotori.model.requests import SearchRequest
from dotori.model.retrieval import Matches, Retrieval, Snapshot
from dotori.model.scope import Scope
from dotori.model.strategies import AS_DEFAULT, STRATEGIES
from dotori.query.interpreter import Interpreter
from dotori.query.scoping import check_fields, scoped_filter
from dotori.ranking.reranking import Signals
from dotori.results import Hit, Results, Understanding
from dotori.search.direct import search_directly
from dotori.search.entries import entry
from dotori.search.facets import facets_of
from dotori.search.funnel import Funnel
from dotori.search.fuser import Fuser
from dotori.search.keyword import KeywordRanking
from dotori.search.lessons import Learned, Lesson
from dotori.search.reading import PassageReader
from dotori.search.sensing import Sense
from dotori.search.state import Search
from dotori.search.tuning import Tuner
from dotori.search.windows import Ranking
from dotori.store.events import RequestLog

_AS_TYPED = Understanding()


class _Answer(NamedTuple):
    hits: list[Hit]
    total: Callable[[], int]
    matches: Matches
    """What facets count."""
    understood: Understanding
    record: Callable[[dict[str, Any]], bytes | Callable[[], bytes | None] | None] | None
    """Gives the log the ranker's features."""


class Searcher:
    def __init__(
        self, store: Store, tuner: Tuner, vectors: Vectors, log: RequestLog, learned: Learned
    ) -> None:
        self._store = store
        self._tuner = tuner
        self._fuser = Fuser(vectors)
        self._reader = PassageReader()
        self._log = log
        self._learned = learned

    def search(
        self,
        snapshot: Snapshot,
        request: SearchRequest,
        scope: Scope,
        behaviour: Callable[[Snapshot], Signals],
    ) -> Results:
        started = time.perf_counter()
        check_fields(request, scope)
        tuning = self._tuner.tuning(snapshot)
        details: dict[str, Any] = {}
        if direct := search_directly(self._store, snapshot, request, scope, tuning):
            hits, matches = direct
            answer = _Answer(hits, matches.count, matches, _AS_TYPED, None)
        else:
            answer = self._by_stages(snapshot, request, scope, behaviour)
        hits, total, matches, understood, record = answer
        facets = facets_of(matches, request)
        # Counting can cost more than searching, so the log has the total only if someone reads it.
        results = Results(hits, lambda: details.setdefault("total", total()), facets, understood)
        if self._log.takes(request, events := tuning.settings.events):
            features = record(details) if record else None
            self._log.add(entry(request, results, started, details, features), events)
        return results

    def lesson(self, snapshot: Snapshot, request: SearchRequest) -> Lesson | None:
        """A search as the ranker would meet it, for training."""
        search = self._by_keyword(snapshot, request, Scope())
        return self._lesson(search, *self._by_meaning(search))

    def forget(self) -> None:
        self._fuser.forget()

    def _by_stages(
        self,
        snapshot: Snapshot,
        request: SearchRequest,
        scope: Scope,
        behaviour: Callable[[Snapshot], Signals],
    ) -> _Answer:
        if request.passages and "syntax" not in request.model_fields_set:
            request = request.model_copy(update={"syntax": "plain"})
        search = self._by_keyword(snapshot, request, scope)
        understood = Understanding(search.found.corrected, search.found.dropped)
        ranking, sense = self._by_meaning(search)
        if lesson := self._lesson(search, ranking, sense):
            ranking = lesson.ranking()

        funnel = Funnel(snapshot, request, ranking, search.rules, behaviour)
        if request.passages:
            return _Answer(*self._reader.passages(search, funnel, sense), understood, None)
        hits = search.hits(best := funnel.page())
        funnel.label(hits, best)
        if request.explain:
            for hit, explanation in zip(hits, ranking.explain(best), strict=True):
                hit.explanation = explanation
        total = partial(ranking.matches.count, request.group_by)
        record = partial(lesson.recorder, best) if lesson else None
        return _Answer(hits, total, ranking.matches, understood, record)

    def _by_meaning(self, search: Search) -> tuple[Ranking, Sense | None]:
        ranking: Ranking = search.keyword
        sense = None
        if search.may_use_vectors:
            ranking, sense = self._fuser.fuse(search)
        if search.is_reread and not search.request.passages:
            ranking = self._reader.reread(search, ranking, sense)
        return ranking, sense

    def _lesson(self, search: Search, ranking: Ranking, sense: Sense | None) -> Lesson | None:
        request = search.request
        is_by_relevance = request.limit and not (request.sort or request.passages)
        if not (search.strategy.signals and is_by_relevance and search.found.retrieval.clauses):
            return None
        ranks = self._tuner.tuning(search.snapshot).ranks
        return Lesson(search, ranking, sense, self._learned, ranks)

    def _by_keyword(self, snapshot: Snapshot, request: SearchRequest, scope: Scope) -> Search:
        settings, scoring, thesaurus, reranker, _, boosts = self._tuner.tuning(snapshot)
        strategy = STRATEGIES[request.strategy]
        if strategy.is_best_effort and request.vector is None and request.semantic_weight is None:
            strategy = AS_DEFAULT[settings.strategies.search]
        filter = scoped_filter(request.filter, scope)
        if rules := reranker.plan(request.query, filter):
            filter = rules.filter
        if request.sort or not strategy.signals:
            rules = None
        boosts = boosts if strategy.signals else None

        blank = Retrieval({}, None, scoring(strategy, scope.visible), filter, boosts)
        interpreter = Interpreter(snapshot, request, scope, blank, strategy, thesaurus)
        found = interpreter.interpret(settings.typos)
        plan, retrieval, matches, _, _ = found
        if rules and rules.placed_ids:
            retrieval = retrieval._replace(condition=any_of([plan.condition, rules.placed_ids]))
            matches = snapshot.match(retrieval)
        closeness = settings.proximity * strategy.proximity
        keyword = KeywordRanking(
            snapshot, plan, retrieval, matches, closeness, boosts, scope.visible
        )
        return Search(
            self._store,
            snapshot,
            request,
            scope,
            strategy,
            settings,
            thesaurus,
            rules,
            found,
            keyword,
        )
