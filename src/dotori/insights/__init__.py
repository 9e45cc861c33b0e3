"""What the request log says: evidence to learn from, analytics, and proposed synonyms."""

from dotori.insights.impressions import Impression, evidence, query_key

__all__ = ["Impression", "evidence", "query_key"]
