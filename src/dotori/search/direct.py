"""Go straight to the index when a search would pass through every other stage unchanged.

Setting those stages up takes longer than the index does to answer a plain query.
"""

from dotori.analysis import analyzer_for
from dotori.model.conditions import any_of
from dotori.model.protocols import Store
from dotori.model.requests import SearchRequest
from dotori.model.retrieval import Matches, Retrieval, Snapshot
from dotori.model.scope import Scope
from dotori.model.strategies import STRATEGIES, Strategy
from dotori.query.plain import plain_plan
from dotori.query.scoping import scoped_filter
from dotori.results import Hit, Page
from dotori.results.highlighter import Highlighter
from dotori.search.keyword import weighted_phrases
from dotori.search.tuning import Tuning

_FORMULAS_ALONE = {
    name: each for name, each in STRATEGIES.items() if vars(each) == vars(Strategy(each.formula))
}
_OPTIONS = frozenset(
    {"query", "limit", "filter", "facets", "facet_limit", "ranges", "match", "strategy"}
    | {"user", "visitor", "log", "simulated_at"}
)


def search_directly(
    store: Store, snapshot: Snapshot, request: SearchRequest, scope: Scope, tuning: Tuning
) -> tuple[list[Hit], Matches] | None:
    strategy = _FORMULAS_ALONE.get(request.strategy)
    if not (strategy and request.limit and request.model_fields_set <= _OPTIONS):
        return None
    if not (plan := plain_plan(request.query, snapshot.analysis, request.match == "all")):
        return None
    filter = scoped_filter(request.filter, scope)
    if tuning.reranker.plan(request.query, filter):
        return None
    retrieval = Retrieval(*plan, tuning.scoring(strategy, scope.visible), filter)
    matches = snapshot.match(retrieval)

    def highlighter() -> Highlighter:
        sought = retrieval.condition or any_of(retrieval.clauses)
        phrases = weighted_phrases(sought, retrieval, matches)
        return Highlighter(analyzer_for(*snapshot.analysis), *phrases, retrieval.scoring.weight)

    best = matches.top(request.limit)
    return Page.hits(snapshot, best, store, tuning.settings, scope.visible, highlighter), matches
