"""One search's part in learning: what the ranker does to it, and what the log keeps of it."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from dotori.analysis import Kind
from dotori.insights import query_key
from dotori.model.lazy import lazy
from dotori.model.retrieval import Candidates, Retrieval
from dotori.model.signals import LinkRanks
from dotori.model.values import SECONDS_PER_DAY
from dotori.ranking.fusion import Scores
from dotori.ranking.learned.clicks import query_code
from dotori.ranking.learned.features import Describer, Taste, Words
from dotori.ranking.learned.fields import NumericFields
from dotori.ranking.learned.ranker import SearchRanker
from dotori.ranking.learned.tables import Features, encoded
from dotori.search.learned import WINDOW, Correction, LearnedRanking
from dotori.search.sensing import Sense
from dotori.search.state import Search
from dotori.search.windows import Ranking


class Learned(NamedTuple):
    """What a searcher is told by training."""

    ranker: Callable[[], SearchRanker | None]
    taste: Callable[[Search], Taste | None]
    numeric_fields: NumericFields


class Lesson:
    def __init__(
        self, search: Search, base: Ranking, sense: Sense | None, learned: Learned, ranks: LinkRanks
    ) -> None:
        self._search = search
        self._base = base
        self._sense = sense
        self._learned = learned
        self._ranks = ranks
        self._reordered: LearnedRanking | None = None

    def ranking(self) -> Ranking:
        search = self._search
        if not search.strategy.is_learned:
            return self._base
        ranker = self._learned.ranker() if search.settings.learning.ranker else None
        if ranker and not ranker.stages(self._query):
            ranker = None
        seed = self._swap_seed()
        if (ranker is None and seed is None) or len(self.window.keys) < 2:
            return self._base
        correction = self._correction(ranker) if ranker else None
        self._reordered = LearnedRanking(
            self._base, self.window, correction, seed, search.scope.visible
        )
        return self._reordered

    @lazy
    def window(self) -> Candidates:
        return self._base.top(WINDOW)

    def features(self) -> Features:
        """Of the whole window."""
        return self._describer(self.window).describe(self.window, self._cosines(self.window))

    def recorder(self, page: Candidates, details: dict[str, Any]) -> Callable[[], bytes] | None:
        """Notes any swaps in `details`. The rest of the work is left for the log's thread."""
        request, keys = self._search.request, page.keys.tolist()
        if not keys or not (request.user or request.visitor):
            return None
        if self._reordered and (shifts := self._reordered.shifts):
            details["shifts"] = [shifts.get(key, 0) for key in keys]
        if not (self._reordered or self._search.rules or request.offset or request.group_by):
            head = shown = page.take(slice(WINDOW))
            places = list(range(len(shown.keys)))
        else:
            head = self.window
            index_of = {key: index for index, key in enumerate(head.keys.tolist())}
            if not (places := [place for place, key in enumerate(keys) if key in index_of]):
                return None
            shown = head.take(np.array([index_of[keys[place]] for place in places]))
        describe = partial(self._describer(head).describe, shown, self._cosines(shown))
        return lambda: encoded(describe(), places)

    def _correction(self, ranker: SearchRanker) -> Correction:
        window = self.window
        asked = self._query, window.keys, (features := self.features())
        corrections = ranker.corrections(*asked)
        factors = np.exp(corrections - corrections.min())
        scores = np.exp(features["score"]) * (window.scores[0] if window.scores[0] > 0 else 1)
        return Correction(factors, scores * (factors - 1), partial(ranker.credits, *asked))

    def _swap_seed(self) -> int | None:
        """A person sees one order for a query, whichever page they ask for, and however often."""
        request, share = self._search.request, self._search.settings.learning.swaps
        if not (share and (person := request.user or request.visitor)):
            return None
        seed = xxh3_64_intdigest(person.encode(errors="replace"), self._query)
        return seed if seed < share * 2**64 else None

    def _describer(self, head: Candidates) -> Describer:
        search, (plan, asked, *_) = self._search, self._search.found
        words = (word for part in plan.parts for word in part.choice.words)
        length = sum(token.kind is Kind.WORD for word in words for token in word.tokens)
        return Describer(
            search.snapshot,
            Words(Retrieval(asked.clauses, None, asked.scoring), plan.clauses.pairs(), length or 1),
            float(head.scores[0]),
            search.scope.visible,
            search.settings.signals,
            self._ranks,
            int(time.time() // SECONDS_PER_DAY),
            self._learned.numeric_fields(search.snapshot, search.settings),
            self._taste,
        )

    def _cosines(self, candidates: Candidates) -> Scores | None:
        return self._sense.meaning.cosines(candidates.keys) if self._sense else None

    @lazy
    def _taste(self) -> Taste | None:
        return self._learned.taste(self._search)

    @lazy
    def _query(self) -> int:
        return query_code(query_key(self._search.request.query))
