"""What an analysis says."""

from typing import Literal

from pydantic import BaseModel

from dotori.stats.differences import Difference

Status = Literal["running", "winner", "no_difference", "inconclusive", "invalid"]
Test = Literal["z", "welch", "delta", "preference"]


class Outcome(BaseModel):
    """One arm's result on one metric."""

    value: float | None
    users: int
    """Those who have a value: for a ratio, those with a denominator."""
    against_control: Difference | None = None
    """None for the control, with too few users, and while it is withheld."""
    finding: Literal["better", "worse"] | None = None
    """For a guardrail, "worse" means by more than it tolerates."""


class MetricResult(BaseModel):
    test: Test
    arms: dict[str, Outcome]


class Report(BaseModel):
    status: Status
    verdict: str
    winner: str | None = None
    p_value: float | None = None
    """Of the best arm against the control on the primary metric, corrected for several arms."""
    lift: float | None = None
    metric: str
    control: str
    alpha: float
    users: dict[str, int]
    """The exposed users of each arm."""
    split_p_value: float
    """Of the sample-ratio check."""
    guardrails: list[str]
    metrics: dict[str, MetricResult]
    notes: list[str] = []
