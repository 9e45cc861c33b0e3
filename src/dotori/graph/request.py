"""The settings of one PageRank computation."""

from typing import Literal

from pydantic import Field

from dotori.model.options import Options


class PageRankRequest(Options):
    damping: float = Field(0.85, ge=0, lt=1)
    """The chance that the surfer follows a link, and does not teleport."""
    tolerance: float = Field(1e-10, gt=0)
    """Stop once an iteration changes the scores by less than this, in all (the L1 norm)."""
    method: Literal["default", "power"] = "default"
    iterations: int | None = Field(None, ge=0)
    """Run exactly this many power iterations, whatever the tolerance."""
    max_iterations: int = Field(10_000, ge=1)
    threads: int | None = Field(None, ge=1)
