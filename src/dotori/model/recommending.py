"""The typed requests of the recommendation operations, and the reasons in their replies."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from dotori.model.options import Options, at_most
from dotori.model.requests import MAX_DEPTH, Filter
from dotori.model.reranking import Id, OneOrSeveral, User

MAX_HISTORY = 10_000

Phrase = Annotated[str, Field(max_length=200)]


class ListRequest(Options):
    user: User = None
    limit: Annotated[int, Field(ge=0)] = 10
    offset: Annotated[int, Field(ge=0)] = 0
    filter: Filter | None = None

    @model_validator(mode="after")
    def _is_within_reach(self) -> Self:
        if self.offset + self.limit > MAX_DEPTH:
            raise ValueError(f"offset plus limit may be {MAX_DEPTH:,} at most")
        return self


class RecommendRequest(ListRequest):
    history: Annotated[tuple[Id, ...], at_most(MAX_HISTORY), OneOrSeveral] = ()
    """Items that the visitor has shown interest in, oldest first, after any tracked events."""
    interests: Annotated[tuple[Phrase, ...], at_most(50), OneOrSeveral] = ()
    """Words that a newcomer chose, such as categories. They are sought in the documents."""
    context: Annotated[dict[Phrase, Phrase | bool | int | float], Field(max_length=20)] | None = (
        None
    )
    strategy: str = "default"
    log: bool = True
    """Off, the list is only a preview: it is not logged, and tries out no new item."""


class SimilarRequest(ListRequest):
    id: Id
    strategy: Literal["default", "content", "image"] = "default"


class BoughtTogetherRequest(ListRequest):
    id: Annotated[tuple[Id, ...], at_most(100, least=1), OneOrSeveral]
    """One item, or all those in a cart."""


class BuyAgainRequest(ListRequest):
    user: Id


class RatingsRequest(Options):
    user: Id
    ids: Annotated[tuple[Id, ...], at_most(MAX_DEPTH), OneOrSeveral]
    strategy: Literal["funk_svd", "item_knn", "user_knn"] = "funk_svd"
