"""Whether a candidate's metric differs from a baseline's, and by how much."""

from dataclasses import dataclass
from math import copysign, erfc, inf, isclose, sqrt
from statistics import NormalDist
from typing import Annotated, NamedTuple, Self

from pydantic import Field, model_validator

from dotori.model.options import Options
from dotori.stats import sequential
from dotori.stats.estimates import Estimate, Values, mean_of, share_of

Interval = tuple[float, float]


@dataclass(frozen=True)
class Difference:
    difference: float
    """The candidate's value less the baseline's."""
    interval: Interval
    lift: float | None
    """The difference as a share of the baseline. None if that is 0."""
    lift_interval: Interval | None
    """None if the baseline cannot be told from 0."""
    z: float
    """The difference in standard errors. In Welch's test, this is t."""
    p_value: float
    """Two-sided, and always a number."""


class Standard(NamedTuple):
    """How strong the evidence must be."""

    alpha: float = 0.05
    comparisons: int = 1
    """How many share `alpha`. Bonferroni's correction keeps p-values and intervals in step."""
    expected_lift: float | None = None
    """If set, the test is sequential, and keenest for lifts of about this size."""

    def apply(self, z: float, freedom: float, error: float, scale: float) -> tuple[float, float]:
        """The p-value, and how many standard errors an interval reaches to each side."""
        alpha = self.alpha / self.comparisons
        if self.expected_lift is not None:
            information = (self.expected_lift * scale / error) ** 2 if error else 0.0
            information = max(information, sequential.LEAST_INFORMATION)
            p_value = sequential.p_value(z, information)
            reach = sequential.boundary(alpha, information)
        elif freedom == inf:
            p_value, reach = erfc(abs(z) / sqrt(2)), -NormalDist().inv_cdf(alpha / 2)
        else:
            from scipy.special import stdtr, stdtrit

            p_value, reach = 2 * stdtr(freedom, -abs(z)), -stdtrit(freedom, alpha / 2)
        return min(1.0, float(p_value) * self.comparisons), float(reach)


class _Counts(Options):
    baseline_successes: Annotated[int, Field(ge=0)]
    baseline_users: Annotated[int, Field(ge=1, le=10**15)]
    candidate_successes: Annotated[int, Field(ge=0)]
    candidate_users: Annotated[int, Field(ge=1, le=10**15)]
    alpha: Annotated[float, Field(ge=1e-9, lt=1)]

    @model_validator(mode="after")
    def _are_shares(self) -> Self:
        if (
            self.baseline_successes > self.baseline_users
            or self.candidate_successes > self.candidate_users
        ):
            raise ValueError(
                "there are more successes than users. Give each group's successes first"
            )
        return self


def compare_proportions(
    baseline_successes: int,
    baseline_users: int,
    candidate_successes: int,
    candidate_users: int,
    *,
    alpha: float = 0.05,
) -> Difference:
    """The two-proportion z-test. `z` is positive if the candidate's share is the greater."""
    counts = _Counts.of(locals())
    baseline = share_of(counts.baseline_successes, counts.baseline_users)
    candidate = share_of(counts.candidate_successes, counts.candidate_users)
    return z_test(baseline, candidate, Standard(counts.alpha))


def z_test(baseline: Estimate, candidate: Estimate, standard: Standard) -> Difference:
    """Of two shares. If they do not differ, both groups tell the variance, so it is pooled."""
    pooled = _pooled(baseline, candidate)
    variance = pooled * (1 - pooled) * (1 / baseline.users + 1 / candidate.users)
    return _compared(baseline, candidate, sqrt(max(variance, 0)), inf, standard)


def welch_test(baseline: Estimate, candidate: Estimate, standard: Standard) -> Difference:
    """Of two means or ratios, whose variances may differ."""
    if not (variance := baseline.variance + candidate.variance):
        return _compared(baseline, candidate, 0.0, inf, standard)
    shares = (
        (group.variance / variance) ** 2 / (group.users - 1) for group in (baseline, candidate)
    )
    return _compared(baseline, candidate, sqrt(variance), 1 / sum(shares), standard)


def preference_test(shares: Values, standard: Standard) -> Difference:
    """Whether the candidate's share of each user's clicks averages more or less than a half."""
    share, variance, count = mean_of(shares)
    gap, error = 2 * share - 1, 2 * sqrt(variance)
    z, error = _in_errors(gap, error, count)
    p_value, reach = standard.apply(z, count - 1, error, 0.5)
    low, high = max(gap - reach * error, -1.0), min(gap + reach * error, 1.0)
    lift = 2 * gap / (1 - gap) if gap < 1 else None
    lifts = (2 * low / (1 - low), 2 * high / (1 - high)) if high < 1 else None
    return Difference(gap, (low, high), lift, lifts, z, p_value)


def _compared(
    baseline: Estimate, candidate: Estimate, error: float, freedom: float, standard: Standard
) -> Difference:
    is_tie = isclose(candidate.mean, baseline.mean, rel_tol=1e-12)
    gap = 0.0 if is_tie else candidate.mean - baseline.mean
    z, error = _in_errors(gap, error, baseline.users + candidate.users)
    p_value, reach = standard.apply(z, freedom, error, _pooled(baseline, candidate))
    margin = reach * sqrt(baseline.variance + candidate.variance)
    lift = gap / abs(baseline.mean) if baseline.mean else None
    lifts = _lift_interval(baseline, candidate, reach)
    return Difference(gap, (gap - margin, gap + margin), lift, lifts, z, p_value)


def _in_errors(gap: float, error: float, count: int) -> tuple[float, float]:
    """z, and the error that it is counted in."""
    # With no variance, z would be infinite. This is the z-test's error for all against none.
    error = error or abs(gap) / sqrt(count)
    return gap / error if gap else 0.0, error


def _pooled(baseline: Estimate, candidate: Estimate) -> float:
    total = baseline.mean * baseline.users + candidate.mean * candidate.users
    return total / (baseline.users + candidate.users)


def _lift_interval(baseline: Estimate, candidate: Estimate, reach: float) -> Interval | None:
    """Fieller's interval: each ratio r for which `candidate - r * baseline` might be 0."""
    a = baseline.mean**2 - reach**2 * baseline.variance
    b = baseline.mean * candidate.mean
    c = candidate.mean**2 - reach**2 * candidate.variance
    if a <= 0:
        return None
    spread, sign = sqrt(max(b * b - a * c, 0)), copysign(1, baseline.mean)
    low, high = sorted(sign * ((b + side * spread) / a - 1) for side in (-1, 1))
    return low, high
