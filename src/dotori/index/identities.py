"""The ids and sequence numbers of candidates, from whichever segments hold them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.strings import Text, parted
from dotori.index.postings.parts import ROWS_PER_PLACE
from dotori.index.postings.prefixed import BATCH_BYTES, Prefixed, unpack_one
from dotori.index.segments.segment import Segment
from dotori.native import kernel
from dotori.native.pinned import Pinned


class _Part(NamedTuple):
    ids: Prefixed
    sequences: NDArray[np.int64]


class Identities:
    def __init__(self, segments: Sequence[Segment]) -> None:
        self._parts = Pinned([_Part(segment.ids, segment.sequences) for segment in segments])
        self._longest = max(segment.ids.longest for segment in segments)

    def of(self, handles: NDArray[np.int64]) -> tuple[list[str], list[int]]:
        if len(handles) > 1 and len(handles) * self._longest > BATCH_BYTES:
            (ids, sequences), (more_ids, more) = map(self.of, np.array_split(handles, 2))
            return ids + more_ids, sequences + more
        text, numbers = np.empty(len(handles) * self._longest, np.uint8), handles.copy()
        size = _identify(self._parts, numbers, text)
        return parted(text[:size].tobytes()), numbers.tolist()


@kernel
def _identify(parts: Pinned[_Part], numbers: NDArray[np.int64], text: Text) -> int:
    """Each handle in `numbers` becomes a sequence number. Returns the bytes of the ids."""
    size = 0
    for index, handle in enumerate(numbers):
        place, row = divmod(handle, ROWS_PER_PLACE)
        size = unpack_one(parts[place].ids, row, text, size)
        numbers[index] = parts[place].sequences[row]
    return size
