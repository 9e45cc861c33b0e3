"""What lifts a document whatever the query: its links, its age, and numbers of its own."""

from typing import Annotated, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from dotori.model.options import Options
from dotori.model.reranking import Id, OneOrSeveral

Lift = Annotated[float, Field(ge=0, le=10)]
"""The most that a signal adds, as a share of the text score."""


class Signals(Options):
    pagerank: Lift = 0.2
    trusted: Annotated[tuple[Id, ...], OneOrSeveral] = ()
    """The ids where PageRank's surfer starts. Unset, that is every document."""
    freshness: Lift = 0.05
    date_field: str = "date"
    half_life_days: Annotated[float, Field(gt=0)] = 180.0
    fields: dict[str, Annotated[float, Field(ge=-10, le=10)]] = Field(default_factory=dict)
    """The lift for a high number in each field. A negative one is for a low number."""


class Signal(NamedTuple):
    """Adds  lift * x / (x + midpoint)  to a boost. If it `falls`, it adds the rest of the lift."""

    name: str
    field: str
    reads: Literal["rank", "age", "number"]
    lift: float
    midpoint: float
    falls: bool = False
    day: int = 0
    """Since 1970. Ages are counted up to its start."""


class LinkRanks(NamedTuple):
    """The PageRank of the documents at either end of a link, by ascending key."""

    keys: NDArray[np.int64]
    excess: NDArray[np.float64]
    """Over that of a document with no links, and scaled to a mean of 1."""

    def of(self, keys: NDArray[np.int64]) -> NDArray[np.float64]:
        if not len(self.keys):
            return np.zeros(len(keys))
        places = np.searchsorted(self.keys, keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[places] == keys, self.excess[places], 0.0)
