"""Train the recommenders and the search ranker, validate them, and keep their versions."""

from dotori.learn.kinds import RANKER, RECOMMENDER
from dotori.learn.versions import LiveModels

__all__ = ["RANKER", "RECOMMENDER", "LiveModels"]
