"""Compare documents by their words, through the search index. It knows a new one at once."""

import math
from collections import Counter
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from dotori.analysis import Kind, analyzer_for
from dotori.model.conditions import Condition, Terms, all_of
from dotori.model.documents import LINKS, Document, flatten
from dotori.model.protocols import Store
from dotori.model.remembered import remembered
from dotori.model.retrieval import Candidates, Retrieval, Snapshot
from dotori.model.scope import Visible
from dotori.model.settings import Settings
from dotori.model.strategies import KEYWORD
from dotori.model.values import looks_like_time
from dotori.query.readings import word_condition
from dotori.ranking.weights import scoring_for
from dotori.recommend.sources import FUSION_DEPTH, Mask, Source, Why, always, listed

TEXT_READ = 2_000
"""Characters of each value. The start of a long text says what it is about."""
TERMS_WEIGHED = 150
TERMS_SOUGHT = 30


class Content:
    def __init__(self, snapshot: Snapshot, store: Store, settings: Settings, size: int) -> None:
        self._snapshot = snapshot
        self._store = store
        self._size = size
        self._scoring = lru_cache(partial(scoring_for, settings, KEYWORD))
        self.like = remembered(self._like, 2_048)
        self.about = remembered(self._about, 64)

    def likeness(self, candidates: Candidates) -> NDArray[np.float64]:
        """The cosine of each two. A term that all of these candidates share counts for nothing."""
        counts = [self._terms(document, Visible()) for document in self._documents(candidates)]
        holders = Counter(term for terms in counts for term in terms)
        columns = {term: n for n, term in enumerate(t for t in holders if holders[t] > 1)}
        vectors, lengths = np.zeros((len(counts), len(columns))), np.zeros(len(counts))
        for row, terms in enumerate(counts):
            for term, times in terms.items():
                weight = math.sqrt(times) * math.log(len(counts) / holders[term])
                lengths[row] += weight**2
                if term in columns:
                    vectors[row, columns[term]] = weight
        vectors /= np.sqrt(np.maximum(lengths, 1e-12))[:, None]
        return vectors @ vectors.T

    def _like(self, key: int, filter: Condition | None, visible: Visible) -> Source:
        """A search for the terms that say most about one document."""
        scoring = self._scoring(visible)
        documents = self._documents(self._snapshot.candidates(np.array([key]), np.zeros(1)))
        counts = self._terms(documents[0] if documents else {}, visible).most_common(TERMS_WEIGHED)
        weights = {Terms((term,)): math.sqrt(times) for term, times in counts}
        if len(weights) > TERMS_SOUGHT:
            idf = self._snapshot.match(Retrieval(weights, None, scoring)).idf
            # A term that only this document holds is the rarest of all, and finds nothing.
            unique = math.log(1 + (len(self._snapshot) - 1.5) / 2)
            telling = sorted(weights, key=lambda t: (idf(t) > unique, -weights[t] * idf(t)))
            weights = {terms: weights[terms] for terms in telling[:TERMS_SOUGHT]}
        if not weights:
            return listed(np.empty(0, np.int64), np.empty(0), always(Why("similar", key)))
        best = self._snapshot.match(Retrieval(weights, None, scoring, filter)).top(FUSION_DEPTH)
        best = best.take((best.keys != key) & (best.scores > 0))
        return listed(
            best.keys, best.scores / best.scores.max(initial=0), always(Why("similar", key))
        )

    def _about(self, interest: str, visible: Visible) -> Mask:
        """The documents that hold every word of an interest."""
        words = analyzer_for(*self._snapshot.analysis).words(interest)
        condition = all_of(word_condition(word, None) for word in words)
        mask = np.zeros(self._size, np.bool_)
        matches = self._snapshot.match(Retrieval({}, condition, self._scoring(visible)))
        if words and (count := matches.count()):
            mask[matches.top(count).keys] = True
        return mask

    def _documents(self, candidates: Candidates) -> list[Document]:
        _, sequences = self._snapshot.identify(candidates)
        versions = self._store.versions(sequences)
        return [versions.get(sequence, {}) for sequence in sequences]

    def _terms(self, document: Document, visible: Visible) -> Counter[str]:
        analyzer, weight = analyzer_for(*self._snapshot.analysis), self._scoring(visible).weight
        counts = Counter[str]()
        for field, value in flatten(document):
            is_text = isinstance(value, str) and not looks_like_time(value)
            if not is_text or field in ("id", LINKS) or not weight(field):
                continue
            for word in analyzer.words(str(value)[:TEXT_READ]):
                tokens = () if word.stop else word.of_kind(Kind.WORD) or word.of_kind(Kind.GRAM)
                for token in tokens:
                    counts[token.term] += math.ceil(weight(field))
        return counts
