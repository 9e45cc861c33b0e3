"""The index at one moment: the segments of one manifest."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from dotori.index.columns.column import Column
from dotori.index.manifest import Manifest
from dotori.index.matching.formulas import field_tables
from dotori.index.matching.handles import located
from dotori.index.matching.matcher import Matcher
from dotori.index.matching.matches import IndexMatches
from dotori.index.matching.sorting import extreme_values
from dotori.index.segments.live import LiveSegment
from dotori.index.segments.segment import Segment
from dotori.model.documents import Scalar
from dotori.model.retrieval import Boosts, Candidates, Retrieval


class IndexSnapshot:
    """Implements `Snapshot`."""

    def __init__(self, manifest: Manifest, parts: Sequence[LiveSegment]) -> None:
        self.manifest = manifest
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

    def terms_starting(self, prefix: str) -> set[str]:
        return {term for segment in self._segments for term in segment.terms_starting(prefix)}

    def identify(self, candidates: Candidates) -> list[tuple[str, int]]:
        return [self._segments[place].identify(row) for place, row in located(candidates)]

    def values(self, candidates: Candidates, field: str) -> list[Scalar | None]:
        return extreme_values(self._segments, candidates, field, greatest=False)

    def _boosts(self, boosts: Boosts, place: int) -> tuple[NDArray[np.float64], float]:
        segment = self._segments[place]
        known = segment.boosts
        if known is None or known[0] is not boosts:
            values = boosts.of(_SegmentRows(segment))
            known = segment.boosts = boosts, values, float(values.max())
        return known[1:]


class _SegmentRows:
    """Implements `Rows`."""

    def __init__(self, segment: Segment) -> None:
        self._segment = segment
        self.keys = segment.keys

    def numbers(self, field: str) -> NDArray[np.float64]:
        return self._by_row(field, lambda column: column.numbers)

    def times(self, field: str) -> NDArray[np.float64]:
        return self._by_row(field, lambda column: column.times)

    def _by_row(
        self, field: str, read: Callable[[Column], NDArray[np.float64]]
    ) -> NDArray[np.float64]:
        if (column := self._segment.column(field)) is None:
            return np.full(len(self.keys), np.nan)
        return column.greatest_by_row(read(column))
