"""Find the best passages of the best documents, by keywords and, given vectors, by meaning."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dotori.model.documents import Document
from dotori.model.explanation import Explanation, sum_of
from dotori.ranking.fusion import Scores
from dotori.results import Hit
from dotori.search.sensing import Sense
from dotori.vectors.passages import Span, Split

SOURCE_DOCUMENTS = 50
MAX_READ = 5_000
"""Passages. Past this, the rest of the documents are not opened."""
DOCUMENT_SHARE = 0.4
"""Of a passage's score. Its document knows the title, the signals and the rest of the text."""
_SHARE_OF_BEST = 0.6


class Found(NamedTuple):
    place: int
    """Of its document among the hits."""
    span: Span
    read: str
    """With its title and heading."""
    explanation: Explanation


class PassageFinder(NamedTuple):
    split: Callable[[Document], Split]
    keyword_score: Callable[[str], float]
    sense: Sense | None

    def best(self, hits: Sequence[Hit]) -> list[Found]:
        """Best first. Every document gives one, and more where they match by themselves."""
        read: list[tuple[int, Span, str]] = []
        for place, hit in enumerate(hits):
            if len(read) < MAX_READ:
                split = self.split(hit.document)
                read += ((place, *pair) for pair in zip(split.spans, split.texts(), strict=True))
        weight = self.sense.weight if self.sense else 0.0
        words = _of_best([self.keyword_score(f"{s.heading}\n{s.text}") for _, s, _ in read])
        meaning = _of_best(self._meaning([text for _, _, text in read]))
        parts = {
            "document": DOCUMENT_SHARE * _of_best([hits[place].score for place, _, _ in read]),
            "keywords": (1 - DOCUMENT_SHARE) * (1 - weight) * words,
            "meaning": (1 - DOCUMENT_SHARE) * weight * meaning,
        }
        matches = (parts["keywords"] > 0) | (meaning >= _SHARE_OF_BEST)
        found, represented = [], set()
        for index in np.argsort(-np.sum(list(parts.values()), axis=0), kind="stable").tolist():
            place, span, text = read[index]
            if matches[index] or place not in represented:
                represented.add(place)
                shares = [Explanation(n, float(p[index])) for n, p in parts.items() if p[index]]
                found.append(Found(place, span, text, sum_of("score", shares)))
        return found

    def _meaning(self, texts: list[str]) -> Scores:
        if self.sense is None:
            return np.zeros(len(texts))
        meaning, embedder, _ = self.sense
        vectors = embedder.stored_vectors(texts)
        return meaning.shares(
            np.array([np.nan if v is None else v @ meaning.query for v in vectors])
        )


def _of_best(scores: Sequence[float] | Scores) -> Scores:
    positive = np.maximum(np.array(scores, np.float64), 0)
    return positive / (positive.max(initial=0) or 1)
