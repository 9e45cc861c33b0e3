"""An experiment's plan, and the record of its run."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from dotori.model.options import Options
from dotori.model.reranking import Surface
from dotori.model.values import SECONDS_PER_DAY

MAX_ARMS = 20

Metric = Literal[
    "conversion",
    "revenue",
    "click_rate",
    "dwell_time",
    "return_visits",
    "no_result_rate",
    "latency",
]
Name = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=64)]
Alpha = Annotated[float, Field(ge=1e-9, le=0.5)]
Effect = Annotated[float, Field(ge=1e-6, le=100)]
"""A lift, as a share of the control's value: 0.05 is 5%."""
Traffic = Annotated[float, Field(ge=0, le=1)]
Tolerance = Annotated[float, Field(ge=0, le=100)]
Weight = Annotated[float, Field(ge=1e-6, le=1e9)]


def _as_arm(value: Any) -> Any:
    return {"strategy": value} if isinstance(value, str) else value


def _as_arms(value: Any) -> Any:
    is_names = isinstance(value, list | tuple) and all(isinstance(name, str) for name in value)
    return {name: name for name in value} if is_names else value


def _as_tolerances(value: Any) -> Any:
    names = [value] if isinstance(value, str) else value
    is_names = isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)
    return dict.fromkeys(names, 0.0) if is_names else value


TOLERANCES = BeforeValidator(_as_tolerances)
"""A guardrail that is only named tolerates no harm."""


class Arm(Options):
    strategy: str = "default"
    settings: dict[str, Any] = Field(default_factory=dict)
    """Changes to the collection's settings, as `configure` takes them."""
    recommender: Annotated[int, Field(ge=1)] | None = None
    """A version of the recommender. Unset, it is the one that is live at the start."""
    ranker: Annotated[int, Field(ge=1)] | None = None
    """Likewise, of the search ranker."""
    weight: Weight = 1.0


class Plan(Options):
    name: Name
    arms: Annotated[
        dict[Name, Annotated[Arm, BeforeValidator(_as_arm)]],
        Field(min_length=2, max_length=MAX_ARMS),
        BeforeValidator(_as_arms),
    ]
    """The first is the control."""
    surface: Surface = "search"
    interleave: bool = False
    metric: Metric = "click_rate"
    guardrails: Annotated[dict[Metric, Tolerance], TOLERANCES] = Field(default_factory=dict)
    """For each, the share by which it may worsen."""
    min_effect: Effect = 0.05
    days: Annotated[float, Field(gt=0, le=365)] = 14
    traffic: Traffic = 1.0
    """The share of users who take part at the start."""
    sequential: bool = False
    alpha: Alpha = 0.05
    salt: Annotated[str, Field(min_length=1, max_length=200)] | None = None
    """Unset, a random one is drawn."""

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.metric in self.guardrails:
            raise ValueError(f"{self.metric} is the primary metric, so it needs no guardrail")
        if not self.interleave:
            return self
        if len(self.arms) > 2 or len({arm.weight for arm in self.arms.values()}) > 1:
            raise ValueError("interleaving takes two arms of equal weight")
        if self.metric != "click_rate" or self.guardrails:
            raise ValueError(
                "in interleaving each user sees both arms, so only clicks tell them apart. "
                "Leave out metric and guardrails, or run an A/B test"
            )
        return self


class Frozen(Options):
    """What an arm serves with for the whole run."""

    settings: dict[str, Any]
    recommender: int | None
    ranker: int | None


class Experiment(Options):
    plan: Plan
    frozen: dict[str, Frozen]
    traffic: Traffic
    """The share of users who take part now."""
    started_at: float
    stopped_at: float | None = None
    shipped: str | None = None

    @property
    def planned_end(self) -> float:
        return self.started_at + self.plan.days * SECONDS_PER_DAY

    @property
    def end(self) -> float:
        return min(self.planned_end, self.stopped_at or self.planned_end)
