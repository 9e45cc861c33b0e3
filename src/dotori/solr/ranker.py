"""Have Solr score one retrieval's clauses, over as few documents as will do."""

from collections.abc import Sequence
from itertools import accumulate, takewhile
from math import inf

import numpy as np

from dotori.index.matching.explain import WeightedClause
from dotori.index.matching.formulas import idf, saturation
from dotori.model.conditions import Or, Terms
from dotori.model.lazy import lazy
from dotori.model.retrieval import Candidates, Retrieval, SortField
from dotori.solr import formulas
from dotori.solr.conditions import Translator
from dotori.solr.filters import sort_by
from dotori.solr.reader import FOUND, Reader
from dotori.solr.syntax import NONE, both

FEW_POSTINGS = 20_000
"""Up to about this many, scoring them all is cheaper than a second request."""
_ROUNDING = 1.0001


class Ranker:
    def __init__(
        self, reader: Reader, translator: Translator, retrieval: Retrieval, filters: Sequence[str]
    ) -> None:
        self._reader = reader
        self._translator = translator
        self._retrieval = retrieval
        self._filters = filters
        self.totals: dict[str, int] = {}
        """How many documents each query has found."""

    @lazy
    def holding(self) -> dict[Terms, int]:
        clauses, translator = self._retrieval.clauses, self._translator
        translator.look_up([*clauses, *filter(None, [self._retrieval.condition])])
        counted = (Terms(c.terms[:1], c.field) if c.shares else c for c in clauses)
        counts = self._reader.lexicon.counts(list(map(translator.query, counted)))
        return dict(zip(clauses, counts, strict=True))

    @lazy
    def clauses(self) -> dict[Terms, WeightedClause]:
        scoring, total = self._retrieval.scoring, self._reader.manifest.size
        # Solr may be ahead of the manifest, and no more than all documents can hold a term.
        idfs = {terms: idf(scoring, min(n, total), total) for terms, n in self.holding.items()}
        return {t: WeightedClause(t, w, idfs[t]) for t, w in self._retrieval.clauses.items()}

    def best(self, query: str, count: int, sort: Sequence[SortField] = ()) -> Candidates:
        """MaxScore, a request at a time: common words alone cannot beat what rare ones find."""
        if sort or len(self.clauses) < 2 or sum(self.holding.values()) <= FEW_POSTINGS:
            return self._scored(query, count, sort)
        strongest = sorted(self.clauses, key=self._most, reverse=True)
        sizes = accumulate(self.holding[terms] for terms in strongest)
        tried = max(1, sum(size <= FEW_POSTINGS for size in sizes))
        best = self._scored(both([query, self._any_of(strongest[:tried])]), count)
        if not count or len(best.keys) < count:
            return self._scored(query, count)
        reaches = accumulate(map(self._most, reversed(strongest)))
        needed = len(strongest) - len(list(takewhile(best.scores[-1].__gt__, reaches)))
        if needed <= tried:
            return best
        if needed < len(strongest):
            query = both([query, self._any_of(strongest[:needed])])
        return self._scored(query, count)

    def _scored(self, query: str, count: int, sort: Sequence[SortField] = ()) -> Candidates:
        if query == NONE or NONE in self._filters:
            self.totals[query] = 0
            return self._reader.candidates([], np.empty(0))
        asked = {
            "q": "{!boost b=$formula v=$matches}",
            "matches": f"({query})^=1",
            "formula": self._formula,
            "fq": self._filters,
            "sort": ",".join([*sort_by(sort), "score desc", "key asc"]),
            "fl": f"{FOUND},score",
            "rows": min(count, self._reader.manifest.last_key),
        }
        found = self._reader.shards.select(asked)["response"]
        self.totals[query] = found["numFound"]
        scores = np.array([entry["score"] for entry in found["docs"]], np.float64)
        return self._reader.candidates(found["docs"], scores)

    @lazy
    def _formula(self) -> str:
        held = [
            (clause, self._translator.by_field(terms)) for terms, clause in self.clauses.items()
        ]
        score = formulas.text_score(held, self._retrieval.scoring, self._reader.manifest)
        boosts = self._retrieval.boosts
        return formulas.boosted(score, boosts) if boosts and held else score

    def _most(self, terms: Terms) -> float:
        """What a clause can add to a score."""
        (_, weight, rarity), boosts = self.clauses[terms], self._retrieval.boosts
        _, growth = saturation(self._retrieval.scoring)
        boost = 1 + sum(signal.lift for signal in boosts.signals) if boosts else 1
        return _ROUNDING * boost * weight * rarity / growth if growth else inf

    def _any_of(self, clauses: Sequence[Terms]) -> str:
        return self._translator.query(Or(tuple(clauses)))
