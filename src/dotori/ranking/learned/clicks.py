"""Click rates that are corrected for position, and smoothed."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from dotori.ranking.learned.tables import Features

PRIOR_RATE, PRIOR_LOOKS = 0.2, 2.0
"""Each rate starts as if it had been looked at this often, and clicked at this rate."""

OF_QUERY = ("clicks.query", "clicks.query.looks", "clicks.query.preference")
"""The features that say nothing of a query that is new."""

Tallies = NDArray[np.float32]
"""Four rows: clicks; looks, which are showings times their chance of being examined; how many
skipped results above it a result was preferred to; and how often it was the one skipped."""


def query_code(key: str) -> int:
    """A trained version keeps this, and not what people typed."""
    return xxh3_64_intdigest(key.encode()) >> 1


def click_features(of_pairs: Tallies, of_documents: Tallies) -> Features:
    clicks, looks, wins, losses = of_pairs
    # Left in, a query's own clicks would make a document's rate seem to hold for new queries.
    other_clicks, other_looks = (of_documents[:2] - of_pairs[:2]).clip(min=0)
    return {
        "clicks.document": _rate(other_clicks, other_looks),
        "clicks.query": _rate(clicks, looks),
        "clicks.query.looks": looks,
        "clicks.query.preference": (wins - losses) / (wins + losses + PRIOR_LOOKS),
    }


def _rate(clicks: Tallies, looks: Tallies) -> Tallies:
    return (clicks + PRIOR_RATE * PRIOR_LOOKS) / (looks + PRIOR_LOOKS)


class Clicks(NamedTuple):
    """The tallies at the time of training, so that a version always ranks alike."""

    queries: NDArray[np.int64]
    keys: NDArray[np.int64]
    """With `queries`, the pairs that were shown, ascending."""
    of_pairs: Tallies
    documents: NDArray[np.int64]
    of_documents: Tallies

    @classmethod
    def none(cls) -> "Clicks":
        keys, tallies = np.zeros(0, np.int64), np.zeros((4, 0), np.float32)
        return cls(keys, keys, tallies, keys, tallies)

    def knows(self, query: int) -> bool:
        place = self.queries.searchsorted(query)
        return bool(place < len(self.queries) and self.queries[place] == query)

    def features(self, query: int, keys: NDArray[np.int64]) -> Features:
        own = slice(self.queries.searchsorted(query), self.queries.searchsorted(query, "right"))
        return click_features(
            _looked_up(self.keys[own], self.of_pairs[:, own], keys),
            _looked_up(self.documents, self.of_documents, keys),
        )


def _looked_up(known: NDArray[np.int64], tallies: Tallies, keys: NDArray[np.int64]) -> Tallies:
    if not len(known):
        return np.zeros((len(tallies), len(keys)), np.float32)
    places = np.minimum(known.searchsorted(keys), len(known) - 1)
    found: Tallies = tallies[:, places] * (known[places] == keys)
    return found
