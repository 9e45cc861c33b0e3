"""Directed graphs, and the PageRank of their nodes."""

from dotori.graph.graph import Graph
from dotori.graph.request import PageRankRequest
from dotori.graph.solvers import PageRank

__all__ = ["Graph", "PageRank", "PageRankRequest"]
