"""All that is known about items at one moment. Each part is fetched when it is first needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.model.conditions import Condition
from dotori.model.lazy import lazy
from dotori.model.retrieval import Allowed, Candidates
from dotori.model.scope import Visible
from dotori.recommend.activity import Activity
from dotori.recommend.catalogue import Catalogue
from dotori.recommend.sources import Found, Keys, Mask, Source, Why, always, fused

if TYPE_CHECKING:
    from dotori.recommenders.funnel import Funnel
    from dotori.vectors.snapshot import VectorSnapshot

VectorKind = Literal["text", "image"]


class Suppliers(NamedTuple):
    funnel: Callable[[], "Funnel | None"]
    vectors: Callable[[VectorKind], "VectorSnapshot | None"]


class Knowledge:
    """Implements reranking's `Signals`."""

    def __init__(
        self, catalogue: Catalogue, activity: Callable[[], Activity], suppliers: Suppliers
    ) -> None:
        self.catalogue = catalogue
        self._activity = activity
        self._suppliers = suppliers

    @lazy
    def funnel(self) -> "Funnel | None":
        """None until something is trained."""
        return self._suppliers.funnel()

    @lazy
    def activity(self) -> Activity:
        return self._activity()

    @lazy
    def unlearned(self) -> Mask:
        """The items that no trained model knows."""
        mask = self.catalogue.mask(None).copy()
        mask[: self.funnel.size if self.funnel else 0] = False
        return mask

    def popularity(self, keys: Keys) -> NDArray[np.floating]:
        by_key = self.funnel.popularity if self.funnel else self.activity.popularity
        return np.where(keys < len(by_key), by_key.take(keys, mode="clip"), 0)

    def likeness(self, candidates: Candidates) -> NDArray[np.floating]:
        if vectors := self._suppliers.vectors("text"):
            # A model's vectors all lean one way, so it is what differs among these that counts.
            rows = vectors.document_vectors(candidates.keys)
            rows = (rows - rows.mean(axis=0)) * rows.any(axis=1, keepdims=True)
            rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)
            cosines: NDArray[np.floating] = (rows @ rows.T).clip(0, 1)
            return cosines
        if self.funnel and candidates.keys.max() < self.funnel.size:
            return self.funnel.likeness(candidates.keys)
        return self.catalogue.content.likeness(candidates)

    def alike(self, key: int, filter: Condition | None, visible: Visible) -> Source:
        """The items that are most like one by their words, and by any vectors."""
        nearest = (self.nearest(key, kind, visible) for kind in ("text", "image"))
        sources = [self.catalogue.content.like(key, filter, visible), *(s for s in nearest if s)]
        return fused([(source, 1) for source in sources]) if sources[1:] else sources[0]

    def nearest(self, key: int, kind: VectorKind, visible: Visible) -> Source | None:
        """None if there are no such vectors that this reader may use."""
        vectors = self._suppliers.vectors(kind)
        if vectors is None or not vectors.is_within(visible):
            return None

        def best(allowed: Mask, count: int) -> Found:
            vector = vectors.document_vectors(np.array([key]))[0]
            size = int(np.count_nonzero(allowed))
            keys, cosines = vectors.nearest(vector, min(count, size), Allowed(allowed, size))
            return Found(keys, (1 + cosines.clip(-0.999, 1)) / 2, always(Why("similar", key)))

        return best
