"""Look words up in several segments at once."""

from collections import Counter
from collections.abc import Iterable, Sequence
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from dotori.analysis.strings import joined, strings_at
from dotori.index.postings.prefixed import prefixed_between
from dotori.index.postings.strings import between, search
from dotori.index.segments.segment import Segment
from dotori.index.vocabulary.automaton import within_edits
from dotori.index.vocabulary.words import Words

# A word's first letters span thousands of terms. Few ranges are that wide, so all are kept.
_WIDE_FACTOR = 16
_WIDE_RANGES = WeakKeyDictionary[Segment, dict[tuple[str, str, int | None], dict[str, int]]]()


class WordLookup:
    """Implements `Vocabulary`."""

    def __init__(self, parts: Sequence[Words]) -> None:
        self._parts = [part for part in parts if len(part.counts)]

    def counts(self, words: Sequence[str]) -> list[int]:
        sought, totals = joined(words), [0] * len(words)
        for part in self._parts:
            for index, place in enumerate(search(part.spellings, part.heads, sought, len(words))):
                if place >= 0:
                    totals[index] += part.counts.item(place)
        return totals

    def near(self, word: str, edits: int) -> Counter[str]:
        return self._counted(within_edits(part.spellings, word, edits) for part in self._parts)

    def between(self, low: str, high: str, limit: int) -> Counter[str]:
        spans = ((part, between(part.spellings, low, high)) for part in self._parts)
        return self._counted(_commonest(np.arange(*s), part.counts, limit) for part, s in spans)

    def with_initials(self, low: str, high: str, limit: int) -> Counter[str]:
        spans = ((part, slice(*between(part.initials, low, high))) for part in self._parts)
        return self._counted(
            _commonest(part.initialled[s], part.counts, limit) for part, s in spans
        )

    def _counted(self, indexes: Iterable[NDArray[np.integer]]) -> Counter[str]:
        found = Counter[str]()
        for part, here in zip(self._parts, indexes, strict=True):
            words = strings_at(part.spellings, here)
            for word, count in zip(words, part.counts[here].tolist(), strict=True):
                found[word] += count
        return found


def terms_between(segments: Sequence[Segment], low: str, high: str, limit: int | None) -> list[str]:
    found = Counter[str]()
    for segment in segments:
        found.update(_terms_in(segment, low, high, limit))
    return sorted(found, key=lambda term: (-found[term], term))[:limit]


def _terms_in(segment: Segment, low: str, high: str, limit: int | None) -> dict[str, int]:
    """With the number of documents that hold each."""
    remembered = _WIDE_RANGES.setdefault(segment, {})
    if known := remembered.get((low, high, limit)):
        return known
    numbers: NDArray[np.integer] = np.arange(*prefixed_between(segment.dictionary, low, high))
    # A stem may be shorter than what was typed of its word, as "run" is for "runn".
    stems = segment.words.terms[slice(*between(segment.words.spellings, low, high))]
    if len(numbers):
        stems = stems[(stems < numbers[0]) | (stems > numbers[-1])]
    if len(stems):
        numbers = np.concatenate([numbers, np.unique(stems)])
    documents = segment.postings.terms["documents"]
    kept = _commonest(numbers, documents, limit or len(numbers))
    found = dict(zip(segment.terms_at(kept), documents[kept].tolist(), strict=True))
    if len(numbers) > _WIDE_FACTOR * len(kept):
        remembered[low, high, limit] = found
    return found


def _commonest(
    indexes: NDArray[np.integer], counts: NDArray[np.uint32], limit: int
) -> NDArray[np.integer]:
    if len(indexes) <= limit:
        return indexes
    return indexes[np.argpartition(counts[indexes], -limit)[-limit:]]
