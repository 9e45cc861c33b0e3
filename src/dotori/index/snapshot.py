"""The index at one moment: the segments of one manifest."""

from collections.abc import Sequence
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import as_mask
from dotori.index.identities import Identities
from dotori.index.links import resolved_links
from dotori.index.manifest import Manifest
from dotori.index.matching.matcher import Matcher
from dotori.index.matching.matches import IndexMatches
from dotori.index.matching.nothing import NoMatches
from dotori.index.matching.scored import ScoredSegments
from dotori.index.matching.sorting import extreme_values
from dotori.index.rows import CandidateRows, LiveRows
from dotori.index.segments.live import LiveSegment
from dotori.index.vocabulary.lookup import WordLookup, terms_between
from dotori.model.conditions import Condition
from dotori.model.documents import Scalar
from dotori.model.retrieval import UNSCORED, Allowed, Candidates, Matches, Retrieval, Scoring


class IndexSnapshot:
    """Implements `Snapshot`."""

    def __init__(self, manifest: Manifest, parts: Sequence[LiveSegment]) -> None:
        self.manifest = manifest
        self.sequence = manifest.sequence
        self.analysis = manifest.recipe.language, manifest.recipe.user_words
        self.parts = parts
        self._segments = [part.segment for part in parts]
        self._scored = lru_cache(maxsize=8)(partial(ScoredSegments, parts))

    @cached_property
    def fields(self) -> frozenset[str]:
        return frozenset(name for segment in self._segments for name in segment.field_numbers)

    def __len__(self) -> int:
        return sum(part.size for part in self.parts)

    def match(self, retrieval: Retrieval) -> Matches:
        if not self.parts:
            return NoMatches(retrieval.scoring)
        return IndexMatches(self._scored(retrieval.scoring, retrieval.boosts), retrieval)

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
        if filter is None or not self.parts:
            return self._rows.keys
        scored = self._scored(scoring, None)
        passing = scored.by_segment(Matcher(scored).passes(filter, scored.live))
        masks = (as_mask(rows, segment.row_count) for segment, rows in passing)
        return self._rows.keys[self._rows.by_key(masks, np.bool_)]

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
        return self._identities.of(candidates.handles) if self.parts else ([], [])

    def values(self, candidates: Candidates, field: str) -> list[Scalar | None]:
        return extreme_values(self._segments, candidates, field, greatest=False)

    @cached_property
    def _rows(self) -> LiveRows:
        return LiveRows(self.parts)

    @cached_property
    def _identities(self) -> Identities:
        return Identities(self._segments)
