"""One search, as far as keywords have taken it. The later stages start from this."""

from collections.abc import Sequence
from typing import NamedTuple

from dotori.analysis import Analyzer, analyzer_for
from dotori.model.conditions import EVERYTHING, Condition
from dotori.model.protocols import Store
from dotori.model.requests import SearchRequest
from dotori.model.retrieval import Candidates, Retrieval, Snapshot
from dotori.model.scope import Scope
from dotori.model.settings import Settings
from dotori.model.strategies import Strategy
from dotori.query import planner
from dotori.query.choices import Chooser
from dotori.query.interpreter import Interpretation
from dotori.query.synonyms import Thesaurus
from dotori.query.syntax import Group, Node, Signed, Text, parse
from dotori.ranking.reranking import Plan
from dotori.results import Hit, Page
from dotori.search.intent import Intent, intent_of
from dotori.search.keyword import KeywordRanking


class Search(NamedTuple):
    store: Store
    snapshot: Snapshot
    request: SearchRequest
    scope: Scope
    strategy: Strategy
    settings: Settings
    thesaurus: Thesaurus
    rules: Plan | None
    found: Interpretation
    keyword: KeywordRanking

    @property
    def is_best_effort(self) -> bool:
        """Whether it may do without the vectors."""
        return self.strategy.is_best_effort and self.request.vector is None

    @property
    def may_use_vectors(self) -> bool:
        if self.is_best_effort:
            return self.settings.semantic.model is not None
        return self.strategy.fusion is not None

    @property
    def is_reread(self) -> bool:
        """Whether a cross-encoder reorders the top. It is too slow to keep up with typing."""
        if not (self.strategy.is_best_effort and self.settings.semantic.reranker):
            return False
        return not (self.request.sort or self.request.prefix) and self.intent().is_open

    @property
    def analyzer(self) -> Analyzer:
        return analyzer_for(*self.snapshot.analysis)

    def hits(self, best: Candidates) -> list[Hit]:
        keyword, analyzer = self.keyword, self.analyzer
        shown = self.store, self.settings, self.scope.visible
        return Page.hits(self.snapshot, best, *shown, lambda: keyword.highlighter(analyzer))

    def intent(self, as_typed: bool = False) -> Intent:
        query = self.request.query if as_typed else self.found.corrected or self.request.query
        if self.request.syntax == "plain":
            return intent_of(Text(query))
        fields, visible = self.snapshot.fields, self.scope.visible
        return intent_of(parse(query, lambda name: name in fields and name in visible))

    def condition(self, demands: Sequence[Node]) -> Condition:
        """What a document must hold to meet them all."""
        signed = [part if isinstance(part, Signed) else Signed(True, part) for part in demands]
        return self._plan(Group(None, tuple(signed))).signed if signed else EVERYTHING

    def ideal_score(self) -> float:
        """Of the whole query, with any words that relaxing dropped."""
        ideal = self.keyword.ideal_score()
        if self.found.dropped:
            clauses = self._plan(Text(" ".join(self.found.dropped))).clauses.weights
            idf = self.snapshot.match(Retrieval(clauses, None, self.found.retrieval.scoring)).idf
            ideal += sum(weight * idf(terms) for terms, weight in clauses.items())
        return ideal

    def _plan(self, node: Node) -> planner.Plan:
        thesaurus = self.thesaurus if self.strategy.forgiving else None
        chooser = Chooser(self.analyzer, self.snapshot, thesaurus, {})
        alike = planner.Planner(chooser, self.strategy, lambda terms: [1.0] * len(terms), False)
        return alike.plan(self.request.query, node)
