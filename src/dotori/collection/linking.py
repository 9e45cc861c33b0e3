"""The documents' links as a graph, with each page's PageRank."""

from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from dotori.collection.facade import Collection
from dotori.model.errors import NotFound
from dotori.model.options import Options
from dotori.model.scope import Visible
from dotori.results.hits import Page


class GraphRequest(Options):
    limit: Annotated[int, Field(ge=1, le=500)] = 100
    around: str | None = None
    """A document's id. Then the pages are that one, and those that it shares a link with."""


class LinkedPage(BaseModel):
    id: str
    title: str | None
    url: str | None
    pagerank: float
    incoming: int
    outgoing: int


class LinkGraph(BaseModel):
    pages: list[LinkedPage]
    """From the highest PageRank down."""
    links: list[tuple[int, int]]
    """The places in `pages` of each link's source and target."""
    total_pages: int
    total_links: int


def link_graph(collection: Collection, request: GraphRequest) -> LinkGraph:
    index = collection._parts.text_index
    return index.healing(lambda: _link_graph(collection, request))


def _link_graph(collection: Collection, request: GraphRequest) -> LinkGraph:
    from dotori.graph.excerpt import excerpt_of

    store, snapshot = collection._parts.store, collection._parts.text_index.snapshot()
    settings = store.settings()

    def live_keys(*ids: str) -> list[int]:
        keys = np.array(sorted(store.keys_of(ids).values()), np.int64)
        return [int(key) for key in snapshot.candidates(keys, np.zeros(len(keys))).keys]

    centre = None
    if request.around is not None:
        if not (found := live_keys(request.around)):
            raise NotFound(f'No document has the id "{request.around:.200}".')
        (centre,) = found
    part = excerpt_of(
        *snapshot.links(), live_keys(*settings.signals.trusted), request.limit, centre
    )
    ranked = snapshot.candidates(part.keys, part.pageranks)
    hits = Page.hits(snapshot, ranked, store, settings, Visible())
    pages = [
        LinkedPage(
            id=hit.id, title=hit.title, url=hit.url, pagerank=hit.score, incoming=to, outgoing=out
        )
        for hit, to, out in zip(hits, part.incoming.tolist(), part.outgoing.tolist(), strict=True)
    ]
    return LinkGraph(
        pages=pages,
        links=part.links.tolist(),
        total_pages=part.node_count,
        total_links=part.link_count,
    )
