"""A strategy is data: a named configuration of the one funnel that every search goes through."""

from dataclasses import dataclass, replace
from typing import Literal

from pydantic import ValidationInfo, field_validator

from dotori.model.errors import way_out
from dotori.model.options import Options


@dataclass(frozen=True, eq=False)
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
    is_learned: bool = False
    """Whether a ranker that `train` promoted reorders the top."""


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
    "default": replace(KEYWORD, fusion="hybrid", is_best_effort=True, is_learned=True),
    "keyword": KEYWORD,
    "hybrid": replace(KEYWORD, fusion="hybrid"),
    "rrf": replace(KEYWORD, fusion="rrf"),
    "semantic": replace(KEYWORD, fusion="semantic", signals=False, forgiving=False),
    "bm25": Strategy("bm25"),
    "tfidf": Strategy("tfidf"),
}

AS_DEFAULT = {
    name: replace(strategy, is_best_effort=strategy.fusion is not None)
    for name, strategy in STRATEGIES.items()
}
"""A strategy that stands in for `default` does without vectors that it cannot use, as that does."""

RECOMMENDERS = (
    *("default", "popular", "trending", "newest", "context", "content"),
    *("item_knn", "user_knn", "als", "funk_svd", "gf_cf", "next", "together"),
)


class DefaultStrategies(Options):
    """What a request for `default` is given. Shipping an experiment's arm sets these."""

    search: str = "default"
    recommend: str = "default"

    @field_validator("search", "recommend")
    @classmethod
    def _is_known(cls, name: str, field: ValidationInfo) -> str:
        known = STRATEGIES if field.field_name == "search" else RECOMMENDERS
        if name not in known:
            hint = way_out(name, known)
            raise ValueError(f'there is no {field.field_name} strategy "{name}".{hint}')
        return name
