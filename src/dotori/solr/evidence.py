"""Look closely at a few candidates: how near their terms stand, and why they score as they do.

Solr has no quick way to give positions, so their text is analysed again.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from dotori.analysis import analyzer_for
from dotori.analysis.batch import BatchAnalyzer, Tokens
from dotori.analysis.strings import pack_strings
from dotori.index.matching.explain import WeightedClause, explained, occurrence
from dotori.model.conditions import Terms
from dotori.model.explanation import Explanation
from dotori.model.retrieval import Closeness, FieldCounts, Pair, Scoring
from dotori.solr.entries import searched_texts
from dotori.solr.formulas import Norm, shares_of
from dotori.solr.manifest import Manifest
from dotori.solr.versions import Versions

Integers = NDArray[np.int64]

TOKENS_PER_ANALYZER = 30_000_000
"""An analyser remembers every chunk, so it is replaced now and then."""
_TEXT_BITS = 32


class _Rereader:
    """One analyser for all requests, since it is quick only with the chunks that it has seen."""

    def __init__(self, language: str, user_words: tuple[str, ...]) -> None:
        self._analyzer = analyzer_for(language, user_words)
        self._batch = BatchAnalyzer(self._analyzer)
        self._tokens_read = 0
        self._lock = threading.Lock()

    def read(self, texts: Sequence[str], terms: set[str]) -> tuple[Tokens, dict[str, int]]:
        """The tokens, and the number that each of some terms has in them."""
        with self._lock:
            if self._tokens_read > TOKENS_PER_ANALYZER:
                self._batch, self._tokens_read = BatchAnalyzer(self._analyzer), 0
            tokens = self._batch.analyze(texts)
            self._tokens_read += len(tokens.terms) + len(terms)
            numbers = self._batch.terms.number(pack_strings(list(terms)))
            return tokens, dict(zip(terms, numbers.tolist(), strict=True))


_rereader = lru_cache(maxsize=4)(_Rereader)


class Evidence:
    """`searches` says whether a clause is sought in a field."""

    def __init__(
        self,
        versions: Versions,
        manifest: Manifest,
        clauses: Sequence[Terms],
        searches: Callable[[Terms, str], bool],
    ) -> None:
        self._manifest = manifest
        self._clauses = clauses
        self._searches = searches
        self._size = len(versions.keys)
        self._fields = list(manifest.averages)
        listed = [
            (place, number, text)
            for place, values in enumerate(versions.values)
            for number, field in enumerate(self._fields)
            for text in searched_texts(field, values.get(field, ()))
        ] or [(0, 0, "")]
        places, fields, texts = zip(*listed, strict=True)
        self._place_of, self._field_of = np.array(places), np.array(fields)
        terms = {term for clause in clauses for term in clause.terms}
        self._tokens, self._numbers = _rereader(*manifest.recipe[1:]).read(texts, terms)
        wanted = np.isin(self._tokens.terms, list(self._numbers.values()))
        self._terms = self._tokens.terms[wanted]
        starts = np.repeat(np.arange(len(texts)) << _TEXT_BITS, self._tokens.counts)
        self._spots: Integers = starts[wanted] + self._tokens.positions[wanted].astype(np.int64)
        """Of each occurrence: its text's number, and then its position."""

    def closeness(self, pairs: Sequence[Pair], reach: int) -> Closeness:
        found = Closeness._make(np.zeros((2, len(pairs), self._size)))
        spots = {clause: np.unique(self._spots_of(clause)) for clause in self._clauses}
        for number, (first, second, distance) in enumerate(pairs):
            here, others = self._spots_of(first), spots[second]
            places = self._place_of[here >> _TEXT_BITS]
            adjacent = _count(others, here + distance, 0) * (abs(distance) <= reach)
            near = _count(others, here, reach) > _count(others, here, 0)
            found.adjacent[number] = np.bincount(places, adjacent, self._size)
            found.near[number] = np.bincount(places, near, self._size)
        return found

    def field_counts(self) -> dict[str, FieldCounts]:
        counts = np.zeros((len(self._fields), len(self._clauses), self._size))
        for number, clause in enumerate(self._clauses):
            texts = self._spots_of(clause) >> _TEXT_BITS
            np.add.at(counts, (self._field_of[texts], number, self._place_of[texts]), 1)
        return {
            field: FieldCounts(held, self._lengths(field), self._manifest.averages[field])
            for field, held in zip(self._fields, counts, strict=True)
            if held.any()
        }

    def explain(self, clauses: Sequence[WeightedClause], scoring: Scoring) -> Explanation:
        """The text score of the only candidate."""

        def parts(clause: Terms) -> Iterator[Explanation]:
            for term, share in shares_of(clause).items():
                texts = self._spots_of(Terms((term,), clause.field)) >> _TEXT_BITS
                for number, tf in zip(*np.unique_counts(self._field_of[texts]), strict=True):
                    norm = Norm.of(field := self._fields[number], scoring, self._manifest)
                    length = int(self._lengths(norm.field)[0])
                    yield occurrence(field, int(tf), length, share, norm[:3])

        return explained([(clause, list(parts(clause.terms))) for clause in clauses], scoring)

    def _spots_of(self, clause: Terms) -> Integers:
        spots = self._spots[np.isin(self._terms, [self._numbers[term] for term in clause.terms])]
        searched = np.array([self._searches(clause, field) for field in self._fields], np.bool_)
        return spots.compress(searched[self._field_of[spots >> _TEXT_BITS]])

    def _lengths(self, field: str | None) -> NDArray[np.float64]:
        """Each candidate's words, in one field or in the whole but for its id."""
        if field is None:
            fields = (self._lengths(each) for each in self._fields if each != "id")
            return sum(fields, np.zeros(self._size))
        own = self._field_of == self._fields.index(field)
        words, tokens = (
            np.bincount(self._place_of[own], amounts[own], self._size)
            for amounts in (self._tokens.lengths, self._tokens.counts)
        )
        return np.maximum(words, tokens > 0).astype(np.float64)


def _count(ascending: Integers, centres: Integers, reach: int) -> Integers:
    """How many lie within reach of each centre."""
    ends = np.searchsorted(ascending, centres + reach, "right")
    return ends - np.searchsorted(ascending, centres - reach)
