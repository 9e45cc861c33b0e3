"""What one group's users say about a metric. Each user is one observation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]


class Estimate(NamedTuple):
    mean: float
    variance: float
    """Of the mean, not of one user's value."""
    users: int


def share_of(successes: float, count: int) -> Estimate:
    share = successes / count if count else 0.0
    return Estimate(share, share * (1 - share) / max(count, 1), count)


def mean_of(values: Values) -> Estimate:
    if (count := len(values)) < 2:
        return Estimate(float(values.sum()), 0.0, count)
    return Estimate(float(values.mean()), float(values.var(ddof=1)) / count, count)


def ratio_of(numerators: Values, denominators: Values) -> Estimate:
    """The ratio of two totals, such as clicks to requests, by the delta method.

    One user's requests are alike, so taking each as an observation would understate the variance.
    """
    if not (total := float(denominators.sum())):
        return Estimate(0.0, 0.0, 0)
    ratio = float(numerators.sum()) / total
    residuals = mean_of((numerators - ratio * denominators) * (len(denominators) / total))
    return Estimate(ratio, residuals.variance, int(np.count_nonzero(denominators)))
