"""Text to terms. One analyser serves documents and queries, in any mix of languages."""

from dotori.analysis.analyzer import Analyzer, analyzer_for
from dotori.analysis.words import GRAM_MARK, Kind, Token, Word

__all__ = ["GRAM_MARK", "Analyzer", "Kind", "Token", "Word", "analyzer_for"]
