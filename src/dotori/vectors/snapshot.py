"""The vector index at one moment. Similarity is the cosine, and a document's is its best row's."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.model.errors import InvalidRequest
from dotori.model.retrieval import KeySet
from dotori.model.scope import Visible
from dotori.vectors import scan
from dotori.vectors.codes import Codes, query_code
from dotori.vectors.manifest import Manifest
from dotori.vectors.models.encoders import unit
from dotori.vectors.segment import Segment, superseded

EXACT_DOCUMENTS = 2_000
"""A filter that passes no more than this is searched exactly."""

Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]


class _Part(NamedTuple):
    segment: Segment
    live: Mask
    """By key."""
    is_whole: bool


class VectorSnapshot:
    def __init__(self, manifest: Manifest, segments: Sequence[Segment]) -> None:
        self.manifest = manifest
        self.segments = segments
        self.dimensions = next((s.dimensions for s in segments if len(s.keys)), 0)

    def __len__(self) -> int:
        """The number of documents with a vector."""
        return sum(int(np.count_nonzero(part.live)) for part in self._parts)

    def __bool__(self) -> bool:
        return True

    def is_within(self, visible: Visible) -> bool:
        """A vector cannot forget a field, so a reader who may not see one may not use it."""
        return visible.names is None or all(field in visible for field in self.manifest.fields)

    def nearest(
        self, vector: NDArray[Any], count: int, allowed: KeySet | None = None
    ) -> tuple[Integers, scan.Scores]:
        """The keys and cosines of the nearest documents, best first."""
        query = self._query(vector)
        if not count or not query.any():
            return np.empty(0, np.int64), np.empty(0)
        keys, scores = best = np.full(count, -1), np.full(count, -np.inf)
        exact = allowed is not None and allowed.size <= EXACT_DOCUMENTS
        for segment, live, is_whole in self._parts:
            if allowed is None:
                mask = live
            elif is_whole:
                mask = allowed.by_key
            else:
                mask = allowed.by_key[: len(live)] & live[: len(allowed.by_key)]
            segment.search(query, mask, best, exact)
        return best if keys[-1] >= 0 else (keys[keys >= 0], scores[keys >= 0])

    def similarities(self, vector: NDArray[Any], keys: Integers) -> scan.Scores:
        """The cosine of each document, or NaN if it has no vector."""
        query = self._query(vector)
        best = np.full(len(keys), np.nan)
        for codes, rows, owners in self._rows_of(keys):
            scan.score_rows(*codes, rows, query, scores := np.empty(len(rows)))
            np.fmax.at(best, owners, scores)
        return best

    def closest_passages(self, vector: NDArray[Any], keys: Integers) -> NDArray[np.float32]:
        """The vector of each document's best passage, or zeros if it has none."""
        query = self._query(vector)
        closest = np.zeros((len(keys), self.dimensions), np.float32)
        for codes, rows, owners in self._rows_of(keys):
            scan.score_rows(*codes, rows, query, scores := np.empty(len(rows)))
            best = np.lexsort((-scores, owners))[np.flatnonzero(np.diff(owners, prepend=-1))]
            closest[owners[best]] = codes.take(rows[best]).vectors()
        return closest

    def document_vectors(self, keys: Integers) -> NDArray[np.float32]:
        """The mean direction of each document's passages, or zeros if it has none."""
        sums = np.zeros((len(keys), self.dimensions), np.float32)
        for codes, rows, owners in self._rows_of(keys):
            firsts = np.flatnonzero(np.diff(owners, prepend=-1))
            sums[owners[firsts]] = np.add.reduceat(codes.take(rows).vectors(), firsts)
        return unit(sums)

    @cached_property
    def mean(self) -> NDArray[np.float32]:
        """Its product with a query is the query's mean cosine with all rows."""
        segments = [part.segment for part in self._parts]
        rows = sum(len(segment.keys) for segment in segments)
        total = sum((segment.sum for segment in segments), np.zeros(self.dimensions, np.float32))
        return total / np.float32(rows or 1)

    def digests(self) -> Integers:
        """Of the text of each live row."""
        live = (segment.digests[live[segment.keys]] for segment, live, _ in self._parts)
        return np.concatenate([np.empty(0, np.int64), *live])

    @cached_property
    def _parts(self) -> list[_Part]:
        return [
            _Part(segment, np.bincount(segment.keys, ~stale) > 0, not stale.any())
            for segment, stale in zip(self.segments, superseded(self.segments), strict=True)
            if not stale.all()
        ]

    def _query(self, vector: NDArray[Any]) -> scan.Query:
        if self.dimensions and len(vector) != self.dimensions:
            raise InvalidRequest(
                f"The vector has {len(vector):,} numbers, and the collection's have "
                f"{self.dimensions:,}. Make it with the model that made those."
            )
        return query_code(vector)

    def _rows_of(self, keys: Integers) -> Iterator[tuple[Codes, Integers, Integers]]:
        """Codes, the rows in them that belong to the keys, and the place of each row's key."""
        for segment, live, _ in self._parts:
            rows, owners = segment.locate(keys)
            if (kept := live[keys[owners]]).any():
                yield segment.codes, rows[kept], owners[kept]
