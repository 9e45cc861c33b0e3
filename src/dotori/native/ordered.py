"""Binary search with no branch to mispredict."""

import numpy as np
from numpy.typing import NDArray

from dotori.native.compiler import helper


@helper
def first_from(ascending: NDArray[np.int64], value: int) -> int:
    """The place of the first number that is not below the value."""
    low, size = 0, len(ascending)
    while size > 1:
        half = size // 2
        low, size = low + half * (ascending[low + half - 1] < value), size - half
    return int(low + (size > 0 and ascending[low] < value))
