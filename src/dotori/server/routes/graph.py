"""The link graph."""

from typing import Annotated

from fastapi import Query

from dotori.collection.linking import GraphRequest, LinkGraph, link_graph
from dotori.server.access.guards import Reader
from dotori.server.routing import new_router

router = new_router("Collections")


@router.get("/graph")
async def get_link_graph(caller: Reader, request: Annotated[GraphRequest, Query()]) -> LinkGraph:
    """The pages with the highest PageRank, and the links among them."""
    # It writes nothing, but solving a large graph would slow a worker's visitors.
    return await caller.write(link_graph, request)
