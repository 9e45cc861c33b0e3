"""A directed graph, as its users call it."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from dotori.graph.kernels import Floats
from dotori.graph.layout import Layout, arrange
from dotori.graph.numbering import Ids, locate, number
from dotori.graph.request import PageRankRequest
from dotori.graph.solvers import PageRank, solve
from dotori.model.errors import InvalidRequest

NodeWeights = Mapping[Any, float] | ArrayLike
"""Weights by id, where a node that is left out has 0; or a weight for each of `Graph.nodes`."""


class Graph:
    """An immutable directed graph. Build one with `Graph.from_edges`."""

    def __init__(self, nodes: NDArray[Any], layout: Layout) -> None:
        nodes.flags.writeable = False
        self.nodes = nodes
        self._layout = layout

    @classmethod
    def from_edges(
        cls, sources: Ids, targets: Ids, weights: ArrayLike | None = None, *, nodes: Ids = ()
    ) -> Self:
        """Link each source to the target beside it.

        A repeated link counts once, or with the sum of its weights if there are any. `nodes` may
        name nodes that have no links. They come first in `graph.nodes`; the rest are sorted.
        """
        edges = number(sources, targets, nodes)
        checked = None if weights is None else _weights(weights, "weights", len(edges.sources))
        return cls(edges.nodes, arrange(edges, checked))

    @property
    def edge_count(self) -> int:
        """The number of distinct links."""
        return int(self._layout.links.starts[-1])

    def pagerank(self, **options: Any) -> Floats:
        """A score for each of `nodes`; they sum to 1. Takes the options of `solve_pagerank`."""
        return self.solve_pagerank(**options).scores

    def solve_pagerank(
        self,
        *,
        teleport: NodeWeights | None = None,
        trusted: Ids | None = None,
        start: NodeWeights | None = None,
        **options: Any,
    ) -> PageRank:
        """The scores, with the residual of each iteration.

        The surfer jumps by the `teleport` weights, or evenly to the `trusted` nodes, or else to
        any node; so does one on a node with no links. `start` is a first guess, such as the scores
        of an earlier version of the graph. The other options are those of `PageRankRequest`.
        """
        request = PageRankRequest.of(options)
        if teleport is not None and trusted is not None:
            raise InvalidRequest("Give teleport or trusted, not both: each says where jumps land.")
        if not len(self.nodes):
            return PageRank(np.empty(0), [])
        if trusted is not None:
            seeds = np.zeros(len(self.nodes))
            seeds[locate(self.nodes, trusted, "trusted")] = 1
            jumps = self._distribution(seeds, "trusted")
        elif teleport is not None:
            jumps = self._distribution(teleport, "teleport")
        else:
            jumps = np.array([1 / len(self.nodes)])
        if start is None:
            guess = np.full(len(self.nodes), jumps)
        else:
            guess = self._distribution(start, "start")
        scores, residuals = solve(self._layout, jumps, guess, request)
        return PageRank(scores.take(self._layout.rows), residuals)

    def __repr__(self) -> str:
        return f"<Graph of {len(self.nodes):,} nodes and {self.edge_count:,} edges>"

    def _distribution(self, given: NodeWeights, name: str) -> Floats:
        """The weights in the order of rows, scaled to sum to 1."""
        by_row = np.zeros(len(self.nodes))
        if hasattr(given, "keys"):
            by_id = dict(given)  # type: ignore[arg-type]
            # A guess from an earlier graph may well name nodes that have gone since.
            places = locate(self.nodes, by_id, name, strict=name != "start")
            values = _weights(list(by_id.values()), name, len(by_id))
            np.add.at(by_row, self._layout.rows[places[places >= 0]], values[places >= 0])
        else:
            by_row[self._layout.rows] = _weights(given, name, len(self.nodes))
        if not by_row.any():
            raise InvalidRequest(f"{name}: give some weight to at least one node of the graph.")
        by_row /= by_row.max()
        by_row /= by_row.sum()
        return by_row


def _weights(given: Any, name: str, count: int) -> Floats:
    try:
        weights = np.asarray(given, np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidRequest(f"{name}: give numbers ({error}).") from None
    if weights.shape != (count,):
        raise InvalidRequest(f"{name}: give {count:,} numbers, not the shape {weights.shape}.")
    for extreme in (weights.min(initial=0), weights.max(initial=0)):
        if not 0 <= extreme < np.inf:
            raise InvalidRequest(f"{name}: a weight is finite and not negative, unlike {extreme}.")
    return weights
