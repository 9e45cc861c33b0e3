"""Whether two systems differ, from their scores on the same cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isclose, sqrt
from statistics import fmean, stdev


@dataclass(frozen=True)
class PairedTest:
    difference: float
    """The mean of the candidate's scores less the baseline's."""
    p_value: float
    """Two-sided, and always a number."""
    wins: int
    losses: int


def compare_paired(baseline: Sequence[float], candidate: Sequence[float]) -> PairedTest:
    """Student's paired t-test."""
    # Scores that differ by rounding alone are ties.
    differences = [
        0.0 if isclose(before, after, rel_tol=1e-12) else after - before
        for before, after in zip(baseline, candidate, strict=True)
    ]
    wins, losses = sum(gap > 0 for gap in differences), sum(gap < 0 for gap in differences)
    if not wins and not losses:
        return PairedTest(0.0, 1.0, 0, 0)
    return PairedTest(fmean(differences), _p_value(differences), wins, losses)


def _p_value(differences: list[float]) -> float:
    from scipy.special import stdtr

    count = len(differences)
    if isclose(min(differences), max(differences)):
        # With no variance, t is infinite. This is the chance that coins would all fall one way.
        return 0.5 ** (count - 1)
    t = fmean(differences) / (stdev(differences) / sqrt(count))
    return float(2 * stdtr(count - 1, -abs(t)))
