"""Algolia's multi-query and event requests. /assets/instantsearch.js sends them."""

from typing import Annotated, Any

from dotori.model.errors import LimitExceeded
from dotori.server.access.caller import Caller
from dotori.server.access.guards import may
from dotori.server.instantsearch.answers import answer
from dotori.server.instantsearch.events import Insights
from dotori.server.instantsearch.requests import Searches
from dotori.server.replies import JsonReply
from dotori.server.routes import events
from dotori.server.routing import COLLECTION, new_router

MAX_PUBLIC_HITS = 500

router = new_router("InstantSearch", prefix=f"{COLLECTION}/instantsearch")


@router.post("/queries", response_model=dict[str, Any])
def instantsearch_queries(caller: Annotated[Caller, may("search")], body: Searches) -> JsonReply:
    """A result for each of the `requests`, in their order."""
    # The rate limit counts this as one request.
    if caller.is_public and sum(search.limit for search in body.requests) > MAX_PUBLIC_HITS:
        raise LimitExceeded(f"Without a secret key, ask for {MAX_PUBLIC_HITS} hits at most in all.")
    return JsonReply({"results": [answer(caller, search) for search in body.requests]})


@router.post("/events", response_model=events.Tracked)
async def instantsearch_events(
    caller: Annotated[Caller, may("events")], body: Insights
) -> JsonReply:
    """Record clicks, views and conversions: one event for each of their `objectIDs`."""
    deeds = [event for insight in body.events for event in insight.events(not caller.is_public)]
    return await events.track(caller, deeds)
