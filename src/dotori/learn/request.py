"""How to train."""

from typing import Annotated

from pydantic import Field

from dotori.model.options import Options


class TrainingRequest(Options):
    promote: bool = True
    """False only validates and reports, and leaves the live version as it is."""
    k: Annotated[int, Field(ge=1, le=100)] = 10
    """The length of the lists that are validated."""
    group_by: Annotated[str, Field(min_length=1)] | None = None
    """A field of the documents, by whose values exposure is reported."""
