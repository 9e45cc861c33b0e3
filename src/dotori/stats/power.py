"""How many users an experiment needs, and for how long it must run."""

from dataclasses import dataclass
from math import ceil, sqrt
from statistics import NormalDist
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from dotori.model.errors import InvalidRequest
from dotori.model.experiments import MAX_ARMS, Alpha, Effect
from dotori.model.options import Options
from dotori.stats.sequential import boundary

MOST_COUNTED = 1e15

Amount = Annotated[float, Field(ge=1e-9, le=MOST_COUNTED)]


class SizeRequest(Options):
    baseline: Amount
    """The metric's present value."""
    min_effect: Effect
    deviation: Amount | None = None
    """The standard deviation among users. Unset, the metric is a share of users."""
    arms: Annotated[int, Field(ge=2, le=MAX_ARMS)] = 2
    alpha: Alpha = 0.05
    power: Annotated[float, Field(ge=0.5, lt=1)] = 0.8
    sequential: bool = False
    daily_users: Amount | None = None
    """How many users come each day who have not come before."""
    traffic: Annotated[float, Field(ge=1e-9, le=1)] = 1.0

    @model_validator(mode="after")
    def _is_a_share(self) -> Self:
        if self.deviation is None and self.baseline * (1 + self.min_effect) > 1:
            raise ValueError(
                "a share with its lift cannot pass 1. Write 4% as 0.04, or for a metric such as "
                "revenue give its standard deviation as deviation"
            )
        return self


@dataclass(frozen=True)
class SampleSize:
    users_per_arm: int
    users: int
    days: int | None
    """None without `daily_users`."""


def sample_size(baseline: float, min_effect: float, **options: Any) -> SampleSize:
    """The users that it takes to detect a lift of `min_effect`. See docs/experiments.md."""
    request = SizeRequest.of({"baseline": baseline, "min_effect": min_effect, **options})
    before, gap = request.baseline, request.baseline * request.min_effect
    if request.deviation is None:
        after, pooled = before + gap, before + gap / 2
        if_alike = sqrt(2 * pooled * (1 - pooled))
        if_different = sqrt(before * (1 - before) + after * (1 - after))
    else:
        if_alike = if_different = sqrt(2) * request.deviation
    z_power = NormalDist().inv_cdf(request.power)
    each = ceil(((_z_to_win(request, z_power) * if_alike + z_power * if_different) / gap) ** 2)
    users, daily = each * request.arms, request.daily_users
    days = ceil(users / (daily * request.traffic)) if daily else None
    if max(users, days or 0) > MOST_COUNTED:
        raise InvalidRequest("No experiment could be large enough. Raise min_effect or traffic.")
    return SampleSize(each, users, days)


def _z_to_win(request: SizeRequest, z_power: float) -> float:
    alpha = request.alpha / (request.arms - 1)
    z = -NormalDist().inv_cdf(alpha / 2)
    # The sequential boundary depends on the sample's size, but so little that this settles at once.
    for _ in range(10 if request.sequential else 0):
        z = boundary(alpha, information=(z + z_power) ** 2)
    return z
