"""A part of a graph that is small enough to draw."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.graph.graph import Graph

Keys = NDArray[np.int64]


class Excerpt(NamedTuple):
    keys: Keys
    """Of the chosen nodes, from the highest PageRank down."""
    pageranks: NDArray[np.float64]
    incoming: Keys
    outgoing: Keys
    """These three are of the whole graph."""
    links: Keys
    """A row for each link between two chosen nodes, with their places in `keys`."""
    node_count: int
    link_count: int


def excerpt_of(
    sources: Keys, targets: Keys, trusted: list[int], limit: int, around: int | None = None
) -> Excerpt:
    """The nodes with the highest PageRank: of all, or else of one node and its neighbours."""
    sources, targets = np.divmod(np.unique(sources << 32 | targets), 1 << 32)
    keys = np.unique(np.concatenate([sources, targets, np.array(trusted, np.int64)]))
    starts, ends = np.searchsorted(keys, sources), np.searchsorted(keys, targets)
    pageranks = np.zeros(len(keys))
    if len(sources):
        graph = Graph.from_edges(sources, targets, nodes=keys)
        pageranks = graph.pagerank(trusted=np.array(trusted) if trusted else None)
    ranked = np.argsort(-pageranks.round(9), kind="stable")
    if around is not None:
        near = np.isin(keys[ranked], np.r_[targets[sources == around], sources[targets == around]])
        kept = np.r_[np.flatnonzero(keys[ranked] == around), np.flatnonzero(near)][:limit]
        ranked = ranked[np.sort(kept)]
    chosen = ranked[:limit]
    places = np.full(len(keys), -1)
    places[chosen] = np.arange(len(chosen))
    links = np.column_stack([places[starts], places[ends]])
    incoming, outgoing = (np.bincount(side, minlength=len(keys))[chosen] for side in (ends, starts))
    drawn = links[(links >= 0).all(axis=1)]
    return Excerpt(
        keys[chosen], pageranks[chosen], incoming, outgoing, drawn, len(keys), len(sources)
    )
