"""How search learns from clicks."""

from typing import Annotated

from pydantic import Field

from dotori.model.options import Options

MOST_NUMERIC_FIELDS = 12


class Learning(Options):
    ranker: bool = True
    """Off, a promoted ranker is kept and not used."""
    swaps: Annotated[float, Field(ge=0, le=1)] = 0.0
    """The share of searches in which some neighbouring hits change places."""
    fields: Annotated[tuple[str, ...], Field(max_length=MOST_NUMERIC_FIELDS)] | None = None
    """The numeric fields that the ranker may read. Unset, the first documents tell."""
    retrain_hours: Annotated[float, Field(ge=0, le=24 * 366)] = 24.0
    """How often a server trains by itself. With 0, it never does."""
