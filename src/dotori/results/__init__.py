"""The reply that searches and recommendations share."""

from dotori.results.hits import Facets, Hit, Page, Results, Understanding

__all__ = ["Facets", "Hit", "Page", "Results", "Understanding"]
