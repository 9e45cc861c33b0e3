"""One retrieval against Solr. Nothing is asked until it is needed."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.model.conditions import EVERYTHING, Condition, Or, Terms
from dotori.model.documents import Scalar
from dotori.model.explanation import Explanation
from dotori.model.lazy import lazy
from dotori.model.retrieval import Candidates, Closeness, FieldCounts, Pair, Retrieval, SortField
from dotori.solr.conditions import Translator
from dotori.solr.counting import Counting
from dotori.solr.evidence import Evidence
from dotori.solr.ranker import Ranker
from dotori.solr.reader import Reader
from dotori.solr.shards import keys_in
from dotori.solr.syntax import EVERY, NONE


class SolrMatches:
    """Implements `Matches`."""

    def __init__(self, reader: Reader, translator: Translator, retrieval: Retrieval) -> None:
        self._reader = reader
        self._translator = translator
        self._retrieval = retrieval
        self._filters = [reader.live, translator.query(retrieval.filter or EVERYTHING)]
        self._ranker = Ranker(reader, translator, retrieval, self._filters)

    def top(self, count: int, sort: Sequence[SortField] = ()) -> Candidates:
        known = [each for each in sort if self._translator.knows(each.field)]
        return self._ranker.best(self._query, count, known)

    def count(self, group_by: str | None = None) -> int:
        return self._counting(group_by).total()

    def facet(self, field: str, group_by: str | None = None) -> dict[Scalar, int]:
        return self._counting(group_by).facet(field) if self._translator.knows(field) else {}

    def histogram(self, field: str, edges: Sequence[float], group_by: str | None) -> list[int]:
        if not self._translator.knows(field):
            return [0] * (len(edges) + 1)
        return self._counting(group_by).histogram(field, edges)

    def idf(self, terms: Terms) -> float:
        return self._ranker.clauses[terms].idf

    def documents_holding(self, terms: Terms) -> int:
        return self._ranker.holding.get(terms, 0)

    def exists(self, condition: Condition) -> bool:
        return self._total(self._translator.query(condition)) > 0

    def leaders(self, count: int) -> Candidates:
        return self._ranker.best(self._translator.query(Or(tuple(self._retrieval.clauses))), count)

    def passing(self, condition: Condition, candidates: Candidates) -> NDArray[np.bool_]:
        if (query := self._translator.query(condition)) in (EVERY, NONE):
            return np.full(len(candidates.keys), query == EVERY)
        found = self._reader.shards.entries_of(candidates.keys, query, [])
        return np.isin(candidates.keys, keys_in(found))

    def closeness(self, pairs: Sequence[Pair], candidates: Candidates, reach: int) -> Closeness:
        paired = list(dict.fromkeys(terms for pair in pairs for terms in pair[:2]))
        return self._evidence(candidates, paired).closeness(pairs, reach)

    def field_counts(self, candidates: Candidates) -> dict[str, FieldCounts]:
        return self._evidence(candidates, list(self._retrieval.clauses)).field_counts()

    def explain(self, candidate: Candidates) -> Explanation:
        clauses, scoring = self._ranker.clauses, self._retrieval.scoring
        return self._evidence(candidate, list(clauses)).explain(list(clauses.values()), scoring)

    @lazy
    def _query(self) -> str:
        clauses = Or(tuple(self._retrieval.clauses))
        condition = self._retrieval.condition or clauses
        self._translator.look_up([clauses, condition])
        return self._translator.query(condition)

    def _total(self, query: str) -> int:
        totals = self._ranker.totals
        if query not in totals:
            totals[query] = 0 if query == NONE else self._reader.shards.count(query, self._filters)
        return totals[query]

    def _counting(self, group_by: str | None) -> Counting:
        group_by = group_by if group_by and self._translator.knows(group_by) else None
        shards, query = self._reader.shards, self._query
        return Counting(shards, query, self._filters, self._total(query), group_by)

    def _evidence(self, candidates: Candidates, clauses: Sequence[Terms]) -> Evidence:
        versions, manifest = self._reader.versions(candidates), self._reader.manifest
        return Evidence(versions, manifest, clauses, self._translator.searches)
