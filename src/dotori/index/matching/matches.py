"""One retrieval against one snapshot: its best documents, and counts of all of them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, are_in, as_rows, from_rows, size_of
from dotori.index.matching import counting, sorting
from dotori.index.matching.explain import WeightedClause, explain_row
from dotori.index.matching.fields import field_counts
from dotori.index.matching.handles import by_segment, located
from dotori.index.matching.matcher import Matcher
from dotori.index.matching.ranker import BoostsOf, Ranker
from dotori.index.postings.closeness import count_close
from dotori.index.postings.reader import rows_holding
from dotori.model.conditions import And, Condition, Not, Or, Phrase, Terms, spelled_out
from dotori.model.documents import Scalar
from dotori.model.explanation import Explanation
from dotori.model.lazy import lazy
from dotori.model.retrieval import Candidates, Closeness, FieldCounts, Pair, Retrieval, SortField

# Up to about this many matches, listing them all is cheaper than pruning.
FEW_MATCHES = 2_000


class IndexMatches:
    """Implements `Matches`."""

    def __init__(
        self, matchers: Sequence[Matcher], retrieval: Retrieval, boosts: BoostsOf | None
    ) -> None:
        self._matchers = matchers
        self._retrieval = retrieval
        self._ranker = Ranker(matchers, retrieval, boosts)
        self._allowed = [matcher.part.rows for matcher in matchers]
        if retrieval.filter is not None:
            self._allowed = self._passing(retrieval.filter)

    def top(self, count: int, sort: Sequence[SortField] = ()) -> Candidates:
        if sort:
            return self._top_sorted(count, sort)
        condition = self._retrieval.condition
        if condition is None:
            return self.leaders(count)
        if demands := self._as_demands(condition):
            return self._ranker.best_holding(count, self._allowed, *demands)
        if self._is_broad(condition):
            # The best scores nearly always meet such a condition, so checking them is enough.
            best = self.leaders(count + count // 4 + 2)
            passing = best.take(self.passing(condition, best)).take(slice(count))
            if len(passing.keys) == count and passing.scores[-1] > 0:
                return passing
        rows = {place: rows for place, (_, rows) in enumerate(self._matched)}
        return self._ranker.best_among(count, rows)

    def count(self, group_by: str | None = None) -> int:
        return counting.total(self._matched, group_by)

    def facet(self, field: str, group_by: str | None = None) -> dict[Scalar, int]:
        return counting.facet(self._matched, field, group_by)

    def histogram(self, field: str, edges: Sequence[float], group_by: str | None) -> list[int]:
        return counting.histogram(self._matched, field, edges, group_by)

    def idf(self, terms: Terms) -> float:
        return self._ranker.idfs[self._clause_numbers[terms]]

    def documents_holding(self, terms: Terms) -> int:
        number = self._clause_numbers.get(terms)
        return 0 if number is None else self._ranker.matching[number]

    def exists(self, condition: Condition) -> bool:
        for matcher, allowed in zip(self._matchers, self._allowed, strict=True):
            if matcher.estimate(condition) == 0:
                continue
            is_whole = allowed is matcher.part.rows and not matcher.part.deletions
            if (is_whole and isinstance(condition, Terms)) or size_of(
                matcher.passes(condition, allowed)
            ):
                return True
        return False

    def leaders(self, count: int) -> Candidates:
        return self._ranker.best_holding(count, self._allowed)

    def passing(self, condition: Condition, candidates: Candidates) -> NDArray[np.bool_]:
        passing = np.zeros(len(candidates.keys), np.bool_)
        for place, rows, indexes in by_segment(candidates):
            matcher = self._matchers[place]
            found = matcher.passes(condition, from_rows(rows, matcher.segment.row_count))
            passing[indexes] = are_in(found, rows)
        return passing

    def closeness(self, pairs: Sequence[Pair], candidates: Candidates, reach: int) -> Closeness:
        number = self._clause_numbers
        numbered = np.array([(number[a], number[b], distance) for a, b, distance in pairs])
        pooled = any(len(terms.terms) > 1 for terms in number)
        shape = len(pairs), len(candidates.keys)
        found = Closeness(np.zeros(shape), np.zeros(shape))
        for place, rows, indexes in by_segment(candidates):
            run = self._matchers[place].occurrences(self._ranker.cursors[place], rows, pooled)
            count_close(run, numbered, reach, rows, indexes, found)
        return found

    def field_counts(self, candidates: Candidates) -> dict[str, FieldCounts]:
        ranker = self._ranker
        return field_counts(self._matchers, ranker.cursors, len(ranker.clauses), candidates)

    def explain(self, candidate: Candidates) -> Explanation:
        ((place, row),) = located(candidate)
        weights = self._retrieval.clauses
        clauses = list(map(WeightedClause, weights, weights.values(), self._ranker.idfs))
        cursors = self._ranker.cursors[place]
        return explain_row(self._matchers[place], cursors, clauses, self._retrieval.scoring, row)

    @lazy
    def _clause_numbers(self) -> dict[Terms, int]:
        return {terms: number for number, terms in enumerate(self._ranker.clauses)}

    @lazy
    def _matched(self) -> counting.Matched:
        segments = [matcher.segment for matcher in self._matchers]
        if (condition := self._retrieval.condition) is not None:
            return list(zip(segments, self._passing(condition), strict=True))
        opened = zip(segments, self._ranker.cursors, self._allowed, strict=True)
        return [(s, rows_holding(s.postings, cursors, rows)) for s, cursors, rows in opened]

    def _passing(self, condition: Condition) -> list[Bits]:
        allowed = zip(self._matchers, self._allowed, strict=True)
        return [matcher.passes(condition, rows) for matcher, rows in allowed]

    def _as_demands(self, condition: Condition) -> tuple[set[Terms], Phrase | None] | None:
        """If a condition only asks for some of the clauses and one phrase of them: those."""
        required: set[Terms] = set()
        phrase = None
        for part in condition.parts if isinstance(condition, And) else (condition,):
            if isinstance(part, Terms):
                required.add(part)
            elif isinstance(part, Or) and (pooled := self._clause_of(part.parts)):
                required.add(pooled)
            elif isinstance(part, Phrase) and phrase is None:
                required.update(terms for terms, _ in part.slots)
                phrase = part
            else:
                return None
        are_scored = required and required <= self._retrieval.clauses.keys()
        return (required, phrase) if are_scored else None

    def _clause_of(self, ways: Sequence[Condition]) -> Terms | None:
        """The clause that pools just these terms, as that of a word and its completions does."""
        terms = spelled_out(ways)
        pooling = (clause for clause in self._ranker.clauses if len(clause.terms) > 1)
        return next((clause for clause in pooling if spelled_out([clause]) == terms), None)

    def _is_broad(self, condition: Condition) -> bool:
        """Whether a condition asks for little more than any one of several frequent words."""
        if isinstance(condition, And):
            required = [part for part in condition.parts if not isinstance(part, Not)]
            return len(required) == 1 and self._is_broad(required[0])
        return isinstance(condition, Or | Terms) and sum(self._ranker.matching) > FEW_MATCHES

    def _top_sorted(self, count: int, sort: Sequence[SortField]) -> Candidates:
        found = [self._ranker.best_among(1, {})]
        for place, (segment, matched) in enumerate(self._matched):
            for rows in sorting.contenders(segment, as_rows(matched), sort, count):
                given = {place: from_rows(rows, segment.row_count)}
                found.append(self._ranker.best_among(count, given))
        together = Candidates._make(map(np.concatenate, zip(*found, strict=True)))
        segments = [matcher.segment for matcher in self._matchers]
        return sorting.in_order(segments, together, sort).take(slice(count))
