"""Search and suggestions."""

from typing import Annotated

from dotori.model.requests import SearchRequest
from dotori.server.access.caller import Caller
from dotori.server.access.guards import may
from dotori.server.replies import JsonReply
from dotori.server.routing import new_router

router = new_router("Search")


@router.post("/search")
def search(caller: Annotated[Caller, may("search")], request: SearchRequest) -> JsonReply:
    """Search, or with an empty query browse."""
    return JsonReply(caller.view.search(**caller.arguments(request)).to_dict())
