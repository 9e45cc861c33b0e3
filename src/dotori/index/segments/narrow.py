"""Whole numbers that are mostly small, at about a byte each. They are read back all at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_LARGE = -128


class Narrow(NamedTuple):
    small: NDArray[np.int8]
    """Each number, or a mark that it is the next in `large`. It ends where only ones are left."""
    large: NDArray[np.signedinteger]


def narrowed(numbers: NDArray[np.integer]) -> Narrow:
    end = np.flatnonzero(numbers != 1).max(initial=-1) + 1
    is_large = np.abs(kept := numbers[:end].astype(np.int64)) >= -_LARGE
    kind = np.min_scalar_type(~np.abs(kept).max(initial=0))
    return Narrow(np.where(is_large, _LARGE, kept).astype(np.int8), kept[is_large].astype(kind))


def steps_of(numbers: NDArray[np.integer]) -> Narrow:
    """For numbers that mostly go up by one or so. `widened(...).cumsum()` gives them back."""
    return narrowed(np.ediff1d(numbers.astype(np.int64), to_begin=numbers[:1]))


def widened(narrow: Narrow, count: int) -> NDArray[np.int64]:
    numbers = np.ones(count, np.int64)
    numbers[: len(narrow.small)] = narrow.small
    numbers[np.flatnonzero(narrow.small == _LARGE)] = narrow.large
    return numbers
