"""Lists of items for a visitor: where they come from, what is left out, and why each is there."""

from dotori.recommend.knowledge import Suppliers
from dotori.recommend.recommender import Recommender

__all__ = ["Recommender", "Suppliers"]
