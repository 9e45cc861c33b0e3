"""One query against the vectors: its nearest documents, and which of them are really related."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.model.lazy import lazy
from dotori.model.retrieval import KeySet
from dotori.model.semantic import Semantic
from dotori.ranking.fusion import Scores, meaning_share
from dotori.vectors.background import Background
from dotori.vectors.snapshot import VectorSnapshot

# Once a query is known to be about the collection, a document needs less to join its results.
_LENIENCE = 0.75
_SHARE_OF_BEST = 0.5
_WITNESSES = 10

Integers = NDArray[np.int64]


class Neighbours(NamedTuple):
    keys: Integers
    cosines: Scores


class Meaning:
    """The whole scope sets the scale, so that a filter changes no document's share."""

    def __init__(
        self,
        vectors: VectorSnapshot,
        query: NDArray[np.float32],
        background: Background | None,
        settings: Semantic,
        in_scope: KeySet,
        allowed: KeySet,
    ) -> None:
        self.query = query
        self.nearest = Neighbours(*vectors.nearest(query, settings.neighbors, allowed))
        self._vectors = vectors
        self._allowed = allowed
        self._threshold = settings.threshold
        is_judged = settings.threshold and background and background.is_telling
        self._background = background if is_judged else None
        keys, cosines = (
            self.nearest if allowed is in_scope else vectors.nearest(query, _WITNESSES, in_scope)
        )
        self._witnesses = keys[:_WITNESSES]
        self._best = float(cosines.max(initial=0))
        self._mean = float(vectors.mean @ query) if vectors.dimensions else 0.0

    @lazy
    def is_about_anything(self) -> bool:
        """Every query has nearest documents. This says whether any of them is near."""
        if self._background is None:
            return True
        needed = max(self._threshold, self._background.noise(self.query))
        return bool(self._reaching(needed, self._witnesses).any())

    def related(self) -> Integers:
        keys, cosines = self.nearest
        keys = keys[cosines >= max(_SHARE_OF_BEST * self._best, 1e-3)]
        return keys[self._reaching(_LENIENCE * self._threshold, keys)]

    def cosines(self, keys: Integers) -> Scores:
        """NaN for a document that may not gain by meaning."""
        return np.where(
            self._allowed.holds(keys), self._vectors.similarities(self.query, keys), np.nan
        )

    def shares(self, cosines: Scores) -> Scores:
        return meaning_share(cosines, self._best, self._mean)

    def _reaching(self, needed: float, keys: Integers) -> NDArray[np.bool_]:
        if self._background is None or not len(keys):
            return np.ones(len(keys), np.bool_)
        passages = self._vectors.closest_passages(self.query, keys)
        return self._background.relatedness(self.query, passages) >= needed
