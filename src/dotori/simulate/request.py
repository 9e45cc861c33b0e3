"""What to simulate."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from dotori.evaluate.evaluation import read_both
from dotori.evaluate.judgments import Qrels
from dotori.evaluate.request import EvaluationRequest, QrelsSource, QueriesSource
from dotori.model.options import Options

MAX_SEARCHES = 1_000_000

Chance = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[int, Field(ge=1, le=MAX_SEARCHES)]


class SimulationRequest(Options):
    queries: QueriesSource | None = None
    qrels: QrelsSource | None = None
    judgments: str | None = None
    """In their place, the name of a stored set. With neither, all stored sets are played."""
    searches: Count = 1_000
    users: Count | None = None
    """Unset, one for every five searches."""
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    """The same seed brings back the same users."""
    limit: Annotated[int, Field(ge=1, le=100)] = 10
    strategy: str = "default"
    clicks: Literal["relevance", "position"] = "relevance"
    """With `position`, people click alike on whatever they look at."""
    position_bias: Annotated[float, Field(ge=0, le=10)] = 1.0
    """The chance that position r is looked at is r to the power of minus this."""
    noise: Chance = 0.1
    """The chance of a click on an irrelevant hit that is looked at."""
    conversion: Chance = 0.0
    """The chance that a click on a hit of the top grade leads to a purchase."""
    skew: Annotated[float, Field(ge=0, le=10)] = 0.0
    """Zipf's exponent for how often each query is asked. With 0, all are asked alike."""
    days: Annotated[float, Field(ge=0, le=3_650)] = 0.0
    """Spreads the searches over so many past days. With 0, they happen now."""

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.queries is None) != (self.qrels is None):
            raise ValueError("give both queries and qrels, or neither")
        if self.queries is not None and self.judgments is not None:
            raise ValueError("give either queries and qrels, or the name of stored judgments")
        return self

    def read(self) -> tuple[dict[str, str], Qrels] | None:
        """The queries and their judgments. None if stored ones are to be played."""
        if self.queries is None:
            return None
        return read_both(EvaluationRequest.of({"queries": self.queries, "qrels": self.qrels}))
