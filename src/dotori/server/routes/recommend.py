"""Recommendations. A public caller gets a user's own only with that user's signed token."""

from typing import Annotated

from pydantic import BaseModel

from dotori.model.recommending import (
    BoughtTogetherRequest,
    ListRequest,
    RatingsRequest,
    RecommendRequest,
    SimilarRequest,
)
from dotori.server.access.caller import Caller
from dotori.server.access.guards import may
from dotori.server.replies import JsonReply, ResultsReply
from dotori.server.routing import new_router

router = new_router("Recommendations")

Asker = Annotated[Caller, may("recommend")]


class Ratings(BaseModel):
    ratings: dict[str, float | None]


@router.post("/recommend", response_model=ResultsReply)
def recommend(caller: Asker, request: RecommendRequest) -> JsonReply:
    """Items for a user, for an anonymous `history`, or for a stranger."""
    return JsonReply(caller.view.recommend(**caller.arguments(request)).to_dict())


@router.post("/similar", response_model=ResultsReply)
def similar(caller: Asker, request: SimilarRequest) -> JsonReply:
    """Items like this one, by their content and by who chose them."""
    return JsonReply(caller.view.similar(**caller.arguments(request)).to_dict())


@router.post("/bought-together", response_model=ResultsReply)
def bought_together(caller: Asker, request: BoughtTogetherRequest) -> JsonReply:
    """Items that share baskets with this one, or with those of a cart."""
    return JsonReply(caller.view.bought_together(**caller.arguments(request)).to_dict())


@router.post("/buy-again", response_model=ResultsReply)
def buy_again(caller: Asker, request: ListRequest) -> JsonReply:
    """What the user has bought and kept. A signed token may name the user in place of the body."""
    return JsonReply(caller.view.buy_again(**caller.arguments(request)).to_dict())


@router.post("/predict-ratings")
def predict_ratings(caller: Asker, request: RatingsRequest) -> Ratings:
    """The rating that the user would give each item, or null where the model cannot tell."""
    return Ratings(ratings=caller.view.predict_ratings(**caller.arguments(request)))
