"""TF-IDF, BM25 and BM25F as one shape, which a single kernel can score.

    evidence = sum over fields of  weight * tf / (1 - b + b * length / average length)
    score    = idf * evidence * (k1 + 1) / (k1 + evidence)

Textbook BM25 gives each field weight 1 and the length of the whole document. TF-IDF neither
divides by length nor saturates.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.layout import Records
from dotori.index.postings.scoring import NORM, rarity
from dotori.index.segments.live import LiveSegment
from dotori.model.retrieval import Scoring


def idf(scoring: Scoring, matching: int, total: int) -> float:
    """The weight of a term that `matching` of `total` documents hold."""
    return rarity(scoring.formula == "tfidf", matching, total)


def saturation(scoring: Scoring) -> tuple[float, float]:
    """The offset and growth that make evidence / (offset + growth * evidence) the tf part."""
    if scoring.formula == "tfidf":
        return 1.0, 0.0
    return scoring.k1 / (scoring.k1 + 1), 1 / (scoring.k1 + 1)


class FieldTable(NamedTuple):
    """One scoring's view of one segment's fields."""

    searched: NDArray[np.bool_]
    norms: Records


def field_totals(parts: Sequence[LiveSegment]) -> tuple[Counter[str], Counter[str]]:
    """For each field, the documents that have it, and its words in all of them."""
    documents, words = Counter[str](), Counter[str]()
    for part in parts:
        for facts in part.fields[:-1]:
            documents[facts.name] += facts.documents
            words[facts.name] += facts.words
    return documents, words


def field_tables(scoring: Scoring, parts: Sequence[LiveSegment]) -> list[FieldTable]:
    documents, words = field_totals(parts)
    all_documents = sum(part.size for part in parts)
    all_words = sum(part.fields[-1].words for part in parts)

    b = 0.0 if scoring.formula == "tfidf" else scoring.b
    tables = []
    for part in parts:
        names = [facts.name for facts in part.segment.fields]
        weights = [scoring.weight(name) for name in names]
        if scoring.formula == "bm25f":
            norms = [
                _norm(
                    weight or 1.0,
                    b * (name not in scoring.any_length),
                    words[name],
                    documents[name],
                    column,
                )
                for column, (name, weight) in enumerate(zip(names, weights, strict=True))
            ]
        else:
            norms = [_norm(1.0, b, all_words, all_documents, len(names))] * len(names)
        tables.append(FieldTable(np.array(weights) > 0, np.array(norms, NORM)))
    return tables


def _norm(
    weight: float, b: float, words: int, documents: int, column: int
) -> tuple[float, float, float, int]:
    base = max(1 - b, 1e-12)  # A document with only an id has length 0.
    return weight, base, b * documents / max(words, 1), column
