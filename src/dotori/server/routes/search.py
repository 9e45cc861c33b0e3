"""Search and suggestions. Each takes its options as a JSON body, or in the URL.

`Shortcut` calls these routes, so each takes just a caller and a request.
"""

from typing import Annotated

from fastapi import Request

from dotori.model.requests import SearchRequest, SuggestRequest
from dotori.server.access.caller import Caller
from dotori.server.access.guards import may
from dotori.server.queries import from_query, query_parameters
from dotori.server.replies import JsonReply, ResultsReply, SuggestionsReply
from dotori.server.routing import new_router

router = new_router("Search")

Searcher = Annotated[Caller, may("search")]
Suggester = Annotated[Caller, may("suggest")]


@router.post("/search", response_model=ResultsReply)
async def search(caller: Searcher, request: SearchRequest) -> JsonReply:
    """Search, or with an empty query browse."""
    return await caller.worker.turns.run(
        lambda: JsonReply(caller.view.search(**caller.arguments(request)).to_dict())
    )


@router.get("/search", response_model=ResultsReply, openapi_extra=query_parameters(SearchRequest))
async def search_by_url(caller: Searcher, request: Request) -> JsonReply:
    return await search(caller, from_query(SearchRequest, request))


@router.post("/suggest", response_model=SuggestionsReply)
async def suggest(caller: Suggester, request: SuggestRequest) -> JsonReply:
    """Complete what has been typed so far."""
    return await caller.worker.turns.run(
        lambda: JsonReply({"suggestions": caller.view.suggest(**caller.arguments(request))})
    )


@router.get(
    "/suggest", response_model=SuggestionsReply, openapi_extra=query_parameters(SuggestRequest)
)
async def suggest_by_url(caller: Suggester, request: Request) -> JsonReply:
    return await suggest(caller, from_query(SuggestRequest, request))
