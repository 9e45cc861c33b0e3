"""What events mean, and how long they are kept."""

import math
import time
from typing import Annotated, Self

from pydantic import Field, model_validator

from dotori.model.events import TYPES, EventType
from dotori.model.options import Options
from dotori.model.values import SECONDS_PER_DAY

DEFAULT_WEIGHTS: dict[EventType, float] = {
    "view": 0.1,
    "click": 0.2,
    "cart": 0.5,
    "purchase": 1.0,
    "rate": 1.0,
    "dislike": 1.0,
    "return": 1.0,
}


class EventSettings(Options):
    weights: dict[EventType, Annotated[float, Field(ge=0, le=1_000)]] = Field(default_factory=dict)
    """How much each type counts, over the defaults. Dislikes and returns count against."""
    rating_scale: tuple[float, float] | None = None
    """The lowest and highest rating. Unset, the ratings tell."""
    keep_days: Annotated[float, Field(gt=0)] | None = None
    """Older events expire. Unset, they never do."""
    keep_requests_days: Annotated[float, Field(ge=0)] = 90
    """With 0, requests are not logged."""
    sample: Annotated[float, Field(gt=0, le=1)] = 1
    """The share of people whose searches are logged. An experiment's exposures always are."""

    @model_validator(mode="after")
    def _scale_rises(self) -> Self:
        if self.rating_scale and self.rating_scale[0] >= self.rating_scale[1]:
            raise ValueError("rating_scale is the lowest rating and then the highest, as in [1, 5]")
        return self

    @property
    def weight_by_type(self) -> tuple[float, ...]:
        return tuple(self.weights.get(type, DEFAULT_WEIGHTS[type]) for type in TYPES)

    def oldest_kept(self) -> float:
        """The time before which events have expired by now."""
        return time.time() - self.keep_days * SECONDS_PER_DAY if self.keep_days else -math.inf
