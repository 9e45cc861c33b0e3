"""The index at one moment: the segments of one manifest."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import as_mask
from dotori.index.links import resolved_links
from dotori.index.manifest import Manifest
from dotori.index.matching.formulas import field_tables
from dotori.index.matching.handles import identify
from dotori.index.matching.matcher import Matcher
from dotori.index.matching.matches import IndexMatches
from dotori.index.matching.sorting import extreme_values
from dotori.index.rows import CandidateRows, LiveRows, SegmentRows
from dotori.index.segments.live import LiveSegment
from dotori.index.vocabulary.lookup import WordLookup, terms_between
from dotori.model.conditions import Condition
from dotori.model.documents import Scalar
from dotori.model.retrieval import UNSCORED, Allowed, Boosts, Candidates, Retrieval, Scoring


class IndexSnapshot:
    """Implements `Snapshot`."""

    def __init__(self, manifest: Manifest, parts: Sequence[LiveSegment]) -> None:
        self.manifest = manifest
        self.sequence = manifest.sequence
        self.analysis = manifest.recipe.language, manifest.recipe.user_words
        self.parts = parts
        self._segments = [part.segment for part in parts]
        self._field_tables = lru_cache(maxsize=8)(partial(field_tables, parts=parts))

    @cached_property
    def fields(self) -> frozenset[str]:
        return frozenset(name for segment in self._segments for name in segment.field_numbers)

    def __len__(self) -> int:
        return sum(part.size for part in self.parts)

    def match(self, retrieval: Retrieval) -> IndexMatches:
        matchers = list(map(Matcher, self.parts, self._field_tables(retrieval.scoring)))
        boosts = partial(self._boosts, retrieval.boosts) if retrieval.boosts else None
        return IndexMatches(matchers, retrieval, boosts)

    @cached_property
    def vocabulary(self) -> WordLookup:
        return WordLookup([segment.words for segment in self._segments])

    def terms_between(self, low: str, high: str, limit: int | None = None) -> list[str]:
        return terms_between(self._segments, low, high, limit)

    def links(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        return resolved_links(self.parts)

    def keys_passing(
        self, filter: Condition | None, scoring: Scoring = UNSCORED
    ) -> NDArray[np.int64]:
        if filter is None:
            return self._rows.keys
        matchers = map(Matcher, self.parts, self._field_tables(scoring))
        return self._rows.keys[
            self._rows.by_key(
                (as_mask(m.passes(filter, m.part.rows), m.segment.row_count) for m in matchers),
                np.bool_,
            )
        ]

    def allowed(self, condition: Condition | None, scoring: Scoring = UNSCORED) -> Allowed:
        return Allowed.of(self.keys_passing(condition, scoring))

    def median(self, field: str) -> float | None:
        numbers = self._rows.numbers(field)
        return float(np.median(positive)) if len(positive := numbers[numbers > 0]) else None

    def rows_of(self, candidates: Candidates) -> CandidateRows:
        return CandidateRows(self._segments, candidates)

    def candidates(self, keys: NDArray[np.int64], scores: NDArray[np.float64]) -> Candidates:
        return self._rows.candidates(keys, scores)

    def identify(self, candidates: Candidates) -> tuple[list[str], list[int]]:
        return identify(self._segments, candidates)

    def values(self, candidates: Candidates, field: str) -> list[Scalar | None]:
        return extreme_values(self._segments, candidates, field, greatest=False)

    @cached_property
    def _rows(self) -> LiveRows:
        return LiveRows(self.parts)

    def _boosts(self, boosts: Boosts, place: int) -> tuple[NDArray[np.float64], float]:
        segment = self._segments[place]
        known = segment.boosts
        if known is None or known[0] is not boosts:
            values = boosts(SegmentRows(segment))
            known = segment.boosts = boosts, values, float(values.max())
        return known[1:]
