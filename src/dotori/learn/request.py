"""How to train, and what to roll back."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from dotori.evaluate.request import QrelsSource, QueriesSource
from dotori.learn.kinds import ModelName
from dotori.model.options import Options


class TrainingRequest(Options):
    promote: bool = True
    """False only validates and reports, and leaves the live version as it is."""
    force: bool = False
    """Promote the new recommender without comparing it with the live one."""
    keep_rollbacks: bool = False
    """Promote nothing over a rollback. Unattended training asks for this."""
    k: Annotated[int, Field(ge=1, le=100)] = 10
    """The length of the lists that are validated."""
    group_by: Annotated[str, Field(min_length=1)] | None = None
    """A field of the documents, by whose values exposure is reported."""
    queries: QueriesSource | None = None
    qrels: QrelsSource | None = None
    """With these two, as `evaluate` takes them, the search ranker learns from them, not clicks."""

    @model_validator(mode="after")
    def _has_both_or_neither(self) -> Self:
        if (self.queries is None) != (self.qrels is None):
            raise ValueError("give both queries and qrels, or neither to learn from clicks")
        return self

    @model_validator(mode="after")
    def _forces_a_promotion(self) -> Self:
        if self.force and not self.promote:
            raise ValueError("force promotes the new recommender, so leave promote on")
        return self


class RollbackRequest(Options):
    model: ModelName | None = None
    """Unset, it is the one that was promoted last."""
