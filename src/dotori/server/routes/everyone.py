"""Every user's recommendations in one reply, as for a newsletter."""

from itertools import chain, islice

from dotori.model.recommending import RecommendRequest
from dotori.server.access.guards import Manager
from dotori.server.replies import JsonLinesReply
from dotori.server.routing import new_router

router = new_router("Recommendations")


@router.post("/recommend-all", response_class=JsonLinesReply)
def recommend_all(caller: Manager, request: RecommendRequest) -> JsonLinesReply:
    """A line for each `user`. The lists are not logged as shown."""
    lists = caller.view.recommend_all(**request.model_dump(exclude_unset=True))
    lines = ({"user": user} | results.to_dict() for user, results in lists)
    # Once the reply has begun, a bad filter could no longer be refused.
    return JsonLinesReply(chain(list(islice(lines, 1)), lines))
