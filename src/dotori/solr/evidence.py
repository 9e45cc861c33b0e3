"""Look closely at a few candidates: how near their terms stand, and why they score as they do."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from dotori.index.matching.explain import WeightedClause, explained, occurrence
from dotori.model.conditions import Terms
from dotori.model.explanation import Explanation
from dotori.model.retrieval import Closeness, FieldCounts, Pair, Scoring
from dotori.solr.formulas import Norm, shares_of
from dotori.solr.manifest import Manifest
from dotori.solr.versions import Version


class Evidence:
    """`searches` says whether a clause is sought in a field."""

    def __init__(
        self,
        versions: Sequence[Version],
        clauses: Sequence[Terms],
        searches: Callable[[Terms, str], bool],
    ) -> None:
        self._versions = versions
        self._clauses = clauses
        self._searches = searches
        terms = {term for clause in clauses for term in clause.terms}
        self._positions = [version.positions(terms) for version in versions]

    def closeness(self, pairs: Sequence[Pair], reach: int) -> Closeness:
        found = Closeness._make(np.zeros((2, len(pairs), len(self._versions))))
        for place in range(len(self._versions)):
            at = {
                clause: [p for *_, positions in self._held(place, clause) for p in positions]
                for clause in self._clauses
            }
            for number, (first, second, distance) in enumerate(pairs):
                others = set(at[second])
                for here in at[first] if others else ():
                    near = others.intersection(range(here - reach, here + reach + 1))
                    found.adjacent[number, place] += here + distance in near
                    found.near[number, place] += bool(near - {here})
        return found

    def field_counts(self, manifest: Manifest) -> dict[str, FieldCounts]:
        found: dict[str, FieldCounts] = {}
        shape = len(self._clauses), len(self._versions)
        for number, place in np.ndindex(shape):
            for _, field, positions in self._held(place, self._clauses[number]):
                if field not in found:
                    average = manifest.averages.get(field, 1.0)
                    found[field] = FieldCounts(np.zeros(shape), np.zeros(shape[1]), average)
                frequencies, lengths, _ = found[field]
                frequencies[number, place] += len(positions)
                lengths[place] = lengths[place] or self._versions[place].length(field)
        return found

    def explain(
        self, clauses: Sequence[WeightedClause], scoring: Scoring, manifest: Manifest
    ) -> Explanation:
        """The text score of the first candidate."""

        def parts(terms: Terms) -> Iterator[Explanation]:
            for term, field, positions in self._held(0, terms):
                weight, base, slope, measured = Norm.of(field, scoring, manifest)
                length, share = self._versions[0].length(measured), shares_of(terms)[term]
                yield occurrence(field, len(positions), length, share, (weight, base, slope))

        return explained([(clause, list(parts(clause.terms))) for clause in clauses], scoring)

    def _held(self, place: int, clause: Terms) -> Iterator[tuple[str, str, list[int]]]:
        for term in clause.terms:
            for field, positions in self._positions[place].get(term, {}).items():
                if self._searches(clause, field):
                    yield term, field, positions
