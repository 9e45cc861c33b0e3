"""The last stage of searching and of recommending: the owner's rules, and variety."""

from dotori.ranking.reranking.plan import Placement, Plan, Reranked, Signals, Top, joined
from dotori.ranking.reranking.rules import Reranker

__all__ = ["Placement", "Plan", "Reranked", "Reranker", "Signals", "Top", "joined"]
