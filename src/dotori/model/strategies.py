"""A strategy is data: a named configuration of the one funnel that every search goes through."""

from dataclasses import dataclass, replace
from typing import Literal


@dataclass(frozen=True)
class Strategy:
    formula: Literal["bm25f", "bm25", "tfidf"]
    bigram_weight: float = 0.0
    """Of a Hangul bigram, against 1 for a morpheme."""
    ending_weight: float = 1.0
    """Of a bigram that reaches into a particle or an ending, against the other bigrams."""
    joined_weight: float = 1.0
    """Of `email` in a search for `e-mail`. A code's joined form always has weight 1."""
    stop_weight: float = 1.0
    """Below 1, a stop word only adds to the score of a document that another word found."""
    proximity: bool = False
    signals: bool = False
    searches_ids: bool = False
    forgiving: bool = False
    """Whether typos, spacing, keyboard layouts and synonyms are understood."""
    fusion: Literal["semantic", "rrf", "hybrid"] | None = None
    """How vectors join keywords."""
    is_best_effort: bool = False
    """Whether it uses the models that are ready, and does without the others."""


KEYWORD = Strategy(
    "bm25f",
    bigram_weight=0.5,
    ending_weight=0.5,
    joined_weight=0.5,
    stop_weight=0.1,
    proximity=True,
    signals=True,
    searches_ids=True,
    forgiving=True,
)

STRATEGIES = {
    "default": replace(KEYWORD, fusion="hybrid", is_best_effort=True),
    "keyword": KEYWORD,
    "hybrid": replace(KEYWORD, fusion="hybrid"),
    "rrf": replace(KEYWORD, fusion="rrf"),
    "semantic": replace(KEYWORD, fusion="semantic", signals=False, forgiving=False),
    "bm25": Strategy("bm25"),
    "tfidf": Strategy("tfidf"),
}
