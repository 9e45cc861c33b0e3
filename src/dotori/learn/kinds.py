"""The two things that training makes. Each has versions of its own."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

if TYPE_CHECKING:
    from dotori.ranking.learned.ranker import SearchRanker
    from dotori.recommenders.funnel import Funnel

Model = TypeVar("Model")
ModelName = Literal["recommender", "ranker"]


@dataclass(frozen=True)
class Kind(Generic[Model]):
    name: ModelName
    folder: str
    keeps_one: bool
    """Whether a rollback must leave a version, since some strategies cannot do without."""


RECOMMENDER: "Kind[Funnel]" = Kind("recommender", "models", keeps_one=True)
RANKER: "Kind[SearchRanker]" = Kind("ranker", "models/ranker", keeps_one=False)
