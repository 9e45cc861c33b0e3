"""Recommenders over arrays. They know nothing of stores or collections."""

from dotori.recommenders.candidates import Candidates, Cause
from dotori.recommenders.funnel import STRATEGIES, Funnel
from dotori.recommenders.history import History, Visit
from dotori.recommenders.interactions import Interactions, Labels

__all__ = [
    "STRATEGIES",
    "Candidates",
    "Cause",
    "Funnel",
    "History",
    "Interactions",
    "Labels",
    "Visit",
]
