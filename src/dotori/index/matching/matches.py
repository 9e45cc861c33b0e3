"""One retrieval against one snapshot: its best documents, and counts of all of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, are_in, as_rows, size_of
from dotori.index.matching import counting, sorting
from dotori.index.matching.demands import demands_of
from dotori.index.matching.explain import WeightedClause, explain_row
from dotori.index.matching.fields import field_counts
from dotori.index.matching.handles import located
from dotori.index.matching.matcher import Matcher, slots_of
from dotori.index.matching.scored import ScoredSegments
from dotori.index.postings.closeness import count_close
from dotori.index.postings.parts import ROWS_PER_PLACE
from dotori.index.postings.reader import rows_holding
from dotori.index.postings.scoring import rarity
from dotori.index.postings.top import ANY_CLAUSE, Limits, best_rows
from dotori.model.conditions import And, Condition, Not, Or, Phrase, Terms
from dotori.model.documents import Scalar
from dotori.model.explanation import Explanation
from dotori.model.lazy import lazy
from dotori.model.retrieval import Candidates, Closeness, FieldCounts, Pair, Retrieval, SortField

# Up to about this many matches, listing them all is cheaper than pruning.
FEW_MATCHES = 2_000


class IndexMatches:
    """Implements `Matches`."""

    def __init__(self, scored: ScoredSegments, retrieval: Retrieval) -> None:
        self._scored = scored
        self._retrieval = retrieval
        self._matching = np.zeros(len(retrieval.clauses), np.int64)
        self._cursors = scored.open(retrieval.clauses, self._matching)
        self._limits = ANY_CLAUSE
        if retrieval.filter is not None:
            self._limits = Limits(
                self._matcher.passes(retrieval.filter, scored.live), *ANY_CLAUSE[1:]
            )

    def top(self, count: int, sort: Sequence[SortField] = ()) -> Candidates:
        if sort:
            return self._top_sorted(count, sort)
        condition = self._retrieval.condition
        if condition is None:
            return self._best(count, self._limits)
        if demands := demands_of(condition, self._retrieval.clauses):
            return self._best(count, self._demanding(*demands))
        if self._is_broad(condition):
            # The best scores nearly always meet such a condition, so checking them is enough.
            best = self.leaders(count + count // 4 + 2)
            passing = best.take(self.passing(condition, best)).take(slice(count))
            if len(passing.keys) == count and passing.scores[-1] > 0:
                return passing
        return self._best_among(count, self._matched)

    def count(self, group_by: str | None = None) -> int:
        if group_by is None:
            return size_of(self._matched)
        return counting.groups(self._by_segment, group_by)

    def facet(self, field: str, group_by: str | None = None) -> dict[Scalar, int]:
        return counting.facet(self._by_segment, field, group_by)

    def histogram(self, field: str, edges: Sequence[float], group_by: str | None) -> list[int]:
        return counting.histogram(self._by_segment, field, edges, group_by)

    def idf(self, terms: Terms) -> float:
        return self._idfs[terms]

    def documents_holding(self, terms: Terms) -> int:
        return self._holding.get(terms, 0)

    def exists(self, condition: Condition) -> bool:
        if self._matcher.estimate(condition) == 0:
            return False
        is_whole = self._retrieval.filter is None and not self._scored.has_deletions
        if is_whole and isinstance(condition, Terms):
            return True
        return size_of(self._matcher.passes(condition, self._allowed)) > 0

    def leaders(self, count: int) -> Candidates:
        return self._best(count, self._limits)

    def passing(self, condition: Condition, candidates: Candidates) -> NDArray[np.bool_]:
        rows = self._scored.rows_at(candidates.handles)
        return are_in(self._matcher.passes(condition, self._scored.set_of(rows)), rows)

    def closeness(self, pairs: Sequence[Pair], candidates: Candidates, reach: int) -> Closeness:
        number = self._numbers
        numbered = np.array([(number[a], number[b], distance) for a, b, distance in pairs])
        handles = np.ascontiguousarray(candidates.handles)
        return count_close(self._scored.pinned, self._cursors, numbered, reach, handles)

    def field_counts(self, candidates: Candidates) -> dict[str, FieldCounts]:
        return field_counts(self._scored, self._cursors, len(self._matching), candidates)

    def explain(self, candidate: Candidates) -> Explanation:
        ((place, row),) = located(candidate)
        weights = self._retrieval.clauses
        clauses = list(map(WeightedClause, weights, weights.values(), self._idfs.values()))
        segment, table = self._scored.segments[place], self._scored.tables[place]
        cursors = self._cursors[self._cursors["place"] == place]
        return explain_row(segment, table.norms, cursors, clauses, self._retrieval.scoring, row)

    @lazy
    def _matcher(self) -> Matcher:
        return Matcher(self._scored)

    @lazy
    def _numbers(self) -> dict[Terms, int]:
        return {terms: number for number, terms in enumerate(self._retrieval.clauses)}

    @lazy
    def _holding(self) -> dict[Terms, int]:
        return dict(zip(self._retrieval.clauses, self._matching.tolist(), strict=True))

    @lazy
    def _idfs(self) -> dict[Terms, float]:
        _, _, is_tfidf, total = self._scored.formula
        return {terms: rarity(is_tfidf, count, total) for terms, count in self._holding.items()}

    @property
    def _allowed(self) -> Bits:
        return self._scored.live if self._retrieval.filter is None else self._limits.rows

    @lazy
    def _matched(self) -> Bits:
        if (condition := self._retrieval.condition) is not None:
            return self._matcher.passes(condition, self._allowed)
        return rows_holding(self._scored.pinned, self._cursors, self._allowed)

    @lazy
    def _by_segment(self) -> counting.Matched:
        return list(self._scored.by_segment(self._matched))

    def _best(self, count: int, limits: Limits) -> Candidates:
        scored, weights = self._scored, np.array(list(self._retrieval.clauses.values()), np.float64)
        return best_rows(
            scored.pinned, scored.formula, self._cursors, weights, self._matching, limits, count
        )

    def _best_among(self, count: int, rows: Bits) -> Candidates:
        return self._best(count, Limits(rows, True, *ANY_CLAUSE[2:]))

    def _demanding(self, required: Sequence[bool], phrase: Phrase | None) -> Limits:
        rows, are_given, _, slots = self._limits
        if phrase:
            number, matching = list(self._retrieval.clauses).index, self._matching.item
            slots = slots_of(phrase, number, lambda terms: matching(number(terms)))
        return Limits(rows, are_given, np.array(required), slots)

    def _is_broad(self, condition: Condition) -> bool:
        """Whether a condition asks for little more than any one of several frequent words."""
        if isinstance(condition, And):
            required = [part for part in condition.parts if not isinstance(part, Not)]
            return len(required) == 1 and self._is_broad(required[0])
        return isinstance(condition, Or | Terms) and sum(self._holding.values()) > FEW_MATCHES

    def _top_sorted(self, count: int, sort: Sequence[SortField]) -> Candidates:
        scored, found = self._scored, []
        for place, (segment, matched) in enumerate(self._by_segment):
            for rows in sorting.contenders(segment, as_rows(matched), sort, count):
                given = scored.set_of(scored.rows_at(place * ROWS_PER_PLACE + rows))
                found.append(self._best_among(count, given))
        together = Candidates._make(map(np.concatenate, zip(*found, strict=True)))
        return sorting.in_order(scored.segments, together, sort).take(slice(count))
