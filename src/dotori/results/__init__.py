"""The reply that searches and recommendations share."""

from dotori.results.hits import PARTIAL, Facets, Hit, Page, Results, Understanding, flag_partial

__all__ = ["PARTIAL", "Facets", "Hit", "Page", "Results", "Understanding", "flag_partial"]
