"""The array types of this package. An item is its document's permanent key."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Keys = NDArray[np.int64]
Codes = NDArray[np.int32]
Scores = NDArray[np.float32]
Times = NDArray[np.float64]
Mask = NDArray[np.bool_]

NO_KEYS: Keys = np.empty(0, np.int64)


def frozen(values: ArrayLike, kind: DTypeLike = np.float32) -> NDArray[Any]:
    """Read-only, as it will be when mapped from a file, so that one compiled kernel serves both."""
    array = np.ascontiguousarray(values, kind).view()
    array.flags.writeable = False
    return array


def inverse(values: NDArray[Any], power: float = 1.0) -> Scores:
    """One over a power of each value, and 0 where the value is 0."""
    result = np.zeros(values.shape, np.float32)
    np.power(values, -power, out=result, where=values > 0, dtype=np.float64, casting="unsafe")
    return result
