"""What a few candidates hold, read from the store. Solr has no quick way to give positions."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence, Set

import numpy as np
from numpy.typing import NDArray

from dotori.analysis import Analyzer, Kind
from dotori.index.segments.builder import ITEM_GAP
from dotori.model.documents import Document, Scalar
from dotori.model.retrieval import Candidates
from dotori.model.values import as_number, sort_key
from dotori.solr.columns import plain, time_in
from dotori.solr.entries import searched_texts, values_by_field

Positions = dict[str, dict[str, list[int]]]
"""By term, and then by field."""


class Version:
    """One document as it was when it matched."""

    def __init__(self, document: Document, analyzer: Analyzer) -> None:
        self.values = values_by_field(document)
        self._analyzer = analyzer

    def least(self, field: str) -> Scalar | None:
        return min(map(plain, self.values.get(field, ())), key=sort_key, default=None)

    def positions(self, terms: Set[str]) -> Positions:
        """Numbered through the whole document, with a gap after each text."""
        found: Positions = defaultdict(lambda: defaultdict(list))
        start = 0
        for field, values in self.values.items():
            for text in searched_texts(field, values):
                last = start
                for word in self._analyzer.words_around(text, terms):
                    for token in word.tokens:
                        if token.term in terms:
                            position = start + word.position + token.position
                            found[token.term][field].append(position)
                            last = max(last, position)
                start = last + ITEM_GAP
        return found

    def length(self, field: str | None) -> int:
        """In words, of one field or of the whole."""
        if field is None:
            return sum(map(self.length, self.values.keys() - {"id"}))
        texts = searched_texts(field, self.values.get(field, ()))
        kinds = [
            t.kind for text in texts for word in self._analyzer.words(text) for t in word.tokens
        ]
        return max(kinds.count(Kind.WORD), bool(kinds))


class Versions:
    """Implements `Rows`. A candidate's handle is the sequence number of its version."""

    def __init__(
        self, candidates: Candidates, documents: Mapping[int, Document], analyzer: Analyzer
    ) -> None:
        self.keys = candidates.keys
        self.each = [Version(documents.get(s, {}), analyzer) for s in candidates.handles.tolist()]

    def numbers(self, field: str) -> NDArray[np.float64]:
        return self._greatest(field, as_number)

    def times(self, field: str) -> NDArray[np.float64]:
        return self._greatest(field, time_in)

    def _greatest(self, field: str, read: Callable[[Scalar], float | None]) -> NDArray[np.float64]:
        def greatest(values: Sequence[Scalar]) -> float:
            return max((n for n in map(read, values) if n is not None), default=np.nan)

        return np.array([greatest(each.values.get(field, ())) for each in self.each], np.float64)
