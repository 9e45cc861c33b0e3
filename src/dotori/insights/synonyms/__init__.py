"""Propose synonyms from how people rewrite their queries, and from the clicks that these share."""

from dotori.insights.synonyms.proposals import accepting, proposals, rejecting

__all__ = ["accepting", "proposals", "rejecting"]
