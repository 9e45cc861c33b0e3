"""Choose among settings that were each tried on the same cases."""

import numpy as np
from numpy.typing import NDArray

STANDARD_ERRORS = 0.5


def cautious_best(settings: NDArray[np.float64], merits: NDArray[np.float64]) -> float:
    """The first setting that is not clearly worse than the best. `merits` has a row a case."""
    shortfalls = merits[:, [merits.mean(axis=0).argmax()]] - merits
    noise = STANDARD_ERRORS * shortfalls.std(axis=0) / len(merits) ** 0.5
    return float(settings[np.argmax(shortfalls.mean(axis=0) <= noise)])
