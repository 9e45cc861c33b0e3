"""Logged searches as parallel arrays, with a row for each hit that was shown."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dotori.insights import Impression
from dotori.ranking.learned.clicks import query_code

Integers = NDArray[np.int64]


class Showings(NamedTuple):
    """From the oldest search to the newest, and from the top of each."""

    searches: Integers
    """Each row's search, by its place among the impressions."""
    queries: Integers
    keys: Integers
    positions: Integers
    """From 0."""
    homes: Integers
    """Where it would have been, but for a swap."""
    clicked: NDArray[np.bool_]

    @classmethod
    def of(cls, impressions: Sequence[Impression], keys: Mapping[str, int]) -> Self:
        sizes = np.array([len(shown.items) for shown in impressions], np.int64)
        starts = sizes.cumsum() - sizes
        searches = np.repeat(np.arange(len(sizes)), sizes)
        offsets = np.array([shown.offset for shown in impressions], np.int64)
        positions = np.arange(len(searches)) + (offsets - starts)[searches]
        homes, clicked = positions.copy(), np.zeros(len(searches), np.bool_)
        for start, shown in zip(starts.tolist(), impressions, strict=True):
            for place in shown.clicks:
                clicked[start + place] = True
            # An interleaved list has the notes of one of its two arms.
            if "shifts" in shown.details and "teams" not in shown.details:
                homes[start : start + len(shown.items)] -= shown.details["shifts"]
        ids = chain.from_iterable(shown.items for shown in impressions)
        queries = np.array([query_code(shown.key) for shown in impressions], np.int64)
        found = np.array([keys.get(id, -1) for id in ids], np.int64)
        return cls(searches, queries[searches], found, positions, homes.clip(min=0), clicked)

    def before(self, search: int) -> "Showings":
        return Showings._make(column[: self.searches.searchsorted(search)] for column in self)

    def pairs(self) -> tuple[Integers, Integers]:
        """The first row of each query-document pair, and each row's pair. Pairs ascend."""
        ranks = np.unique(self.queries, return_inverse=True)[1]
        codes = ranks << 32 | (self.keys + 1)
        _, firsts, pairs = np.unique(codes, return_index=True, return_inverse=True)
        return firsts, pairs
