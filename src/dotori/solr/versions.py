"""What a few candidates hold, read from the store."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.model.documents import Document, Scalar
from dotori.model.retrieval import Candidates
from dotori.model.values import as_number, sort_key
from dotori.solr.columns import plain, time_in
from dotori.solr.entries import values_by_field


class Versions:
    """Implements `Rows`. A candidate's handle is the sequence number of its version."""

    def __init__(self, candidates: Candidates, documents: Mapping[int, Document]) -> None:
        self.keys = candidates.keys
        self.values = [values_by_field(documents.get(s, {})) for s in candidates.handles.tolist()]

    def least(self, field: str) -> list[Scalar | None]:
        held = (map(plain, values.get(field, ())) for values in self.values)
        return [min(values, key=sort_key, default=None) for values in held]

    def numbers(self, field: str) -> NDArray[np.float64]:
        return self._greatest(field, as_number)

    def times(self, field: str) -> NDArray[np.float64]:
        return self._greatest(field, time_in)

    def _greatest(self, field: str, read: Callable[[Scalar], float | None]) -> NDArray[np.float64]:
        def greatest(values: Sequence[Scalar]) -> float:
            return max((n for n in map(read, values) if n is not None), default=np.nan)

        return np.array([greatest(values.get(field, ())) for values in self.values], np.float64)
