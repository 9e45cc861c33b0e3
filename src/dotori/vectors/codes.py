"""Vectors as whole numbers: eight coarse bits to scan, and four more for rows that come close."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

QUERY_STEPS = 32_767
"""A unit query in these steps, times a row of bytes, fits 32 bits up to 260,000 dimensions."""


class Codes(NamedTuple):
    """A number is `scale * (coarse + fine / 16)`, where `fine` is a signed half of a byte.

    The high halves belong to the first half of the dimensions, and the low halves to the rest.
    """

    coarse: NDArray[np.int8]
    fine: NDArray[np.int8]
    scales: NDArray[np.float32]

    @classmethod
    def of(cls, vectors: NDArray[np.float32]) -> Self:
        scales = np.maximum(np.abs(vectors).max(axis=1, initial=0), 1e-30) / 127
        steps = np.rint(vectors * (16 / scales[:, None])).astype(np.int16)
        coarse = (steps + 8) >> 4
        rest = (steps - (coarse << 4)).astype(np.int8)
        high, low = np.array_split(rest, 2, axis=1)
        fine = high << 4
        fine[:, : low.shape[1]] |= low & 15
        return cls(coarse.astype(np.int8), fine, scales)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: NDArray[Any] | slice) -> Self:
        return type(self)(self.coarse[rows], self.fine[rows], self.scales[rows])

    def vectors(self) -> NDArray[np.float32]:
        halves = np.hstack([self.fine >> 4, (self.fine << 4) >> 4])
        steps = halves[:, : self.coarse.shape[1]] * np.float32(1 / 16)
        steps += self.coarse
        steps *= self.scales[:, None]
        return steps


def query_code(vector: NDArray[Any]) -> NDArray[np.int16]:
    length = float(vector @ vector) ** 0.5
    code: NDArray[np.int16] = np.rint(vector * (QUERY_STEPS / (length or 1.0))).astype(np.int16)
    return code
