"""Rank by meaning: alone, by reciprocal ranks, or in a weighted blend with keywords."""

from dataclasses import replace

import numpy as np

from dotori.model.conditions import Keys
from dotori.model.explanation import Explanation
from dotori.model.retrieval import Candidates
from dotori.ranking.fusion import RRF_K, keyword_share, reciprocal_ranks
from dotori.ranking.reranking.plan import joined
from dotori.search.keyword import KeywordRanking
from dotori.search.meaning import Meaning
from dotori.search.windows import Windowed, adding_up

BLENDED = 100
"""How many of the best keyword hits gain by meaning, beside the nearest documents."""
RRF_DEPTH = 1_000


def keys_of(candidates: Candidates) -> Keys:
    return Keys(frozenset(candidates.keys.tolist()))


class SemanticRanking(Windowed):
    def __init__(self, keyword: KeywordRanking, nearest: Candidates) -> None:
        super().__init__(keyword.matching(keys_of(nearest)), nearest, len(nearest.keys))

    def explain(self, best: Candidates) -> list[Explanation]:
        return [adding_up([Explanation("cosine", score)], score) for score in best.scores.tolist()]


class RrfRanking(Windowed):
    def __init__(self, keyword: KeywordRanking, nearest: Candidates) -> None:
        lists = {"keyword rank": keyword.top(RRF_DEPTH), "meaning rank": nearest}
        self._ranks = {
            name: {key: rank for rank, key in enumerate(found.keys.tolist(), 1)}
            for name, found in lists.items()
        }
        both = joined(*(f._replace(scores=reciprocal_ranks(len(f.keys))) for f in lists.values()))
        _, firsts, owners = np.unique(both.keys, return_index=True, return_inverse=True)
        window = both.take(firsts)._replace(scores=np.bincount(owners, both.scores).astype(float))
        super().__init__(keyword.also_matching(keys_of(nearest)), window, RRF_DEPTH)

    def explain(self, best: Candidates) -> list[Explanation]:
        explanations = []
        for key, score in zip(best.keys.tolist(), best.scores.tolist(), strict=True):
            ranks = {name: ranks[key] for name, ranks in self._ranks.items() if key in ranks}
            parts = [Explanation(n, 1 / (RRF_K + r), (), {"rank": r}) for n, r in ranks.items()]
            explanations.append(adding_up(parts or [Explanation("keyword rank", score)], score))
        return explanations

    def _outside(self, rest: Candidates) -> Candidates:
        return rest._replace(scores=reciprocal_ranks(RRF_DEPTH + len(rest.keys))[RRF_DEPTH:])


class HybridRanking(Windowed):
    """`leaders` are the best by keyword. `keyword` also matches what meaning alone has found."""

    def __init__(
        self,
        keyword: KeywordRanking,
        leaders: Candidates,
        ideal: float,
        meaning: Meaning,
        weight: float,
    ) -> None:
        window = leaders
        if len(others := np.setdiff1d(meaning.nearest.keys, leaders.keys)):
            window = joined(leaders, keyword.top(len(others), Keys(frozenset(others.tolist()))))
        best = float(leaders.scores.max(initial=0)) or ideal or 1.0
        # A trace of the keyword score always stays, to order what lies outside the window.
        self._scale = max(1 - weight, 1e-6) * float(keyword_share(np.ones(1), best, ideal)[0])
        cosines = meaning.cosines(window.keys)
        gains = weight * meaning.shares(cosines)
        self._weight = weight
        self._parts = dict(
            zip(window.keys.tolist(), np.c_[window.scores, gains, cosines].tolist(), strict=True)
        )
        blended = window._replace(scores=self._scale * window.scores + gains)
        super().__init__(keyword, blended, BLENDED)

    def explain(self, best: Candidates) -> list[Explanation]:
        pairs = list(zip(best.keys.tolist(), best.scores.tolist(), strict=True))
        known = [self._parts.get(key, (score / self._scale, 0.0, 0.0)) for key, score in pairs]
        by_keyword = self._inner.explain(best._replace(scores=np.array([k[0] for k in known])))
        explanations = []
        for (_, score), (_, gain, cosine), words in zip(pairs, known, by_keyword, strict=True):
            parts = [replace(_scaled(words, self._scale), name="keywords")] if words.value else []
            if gain:
                details = {"cosine": cosine, "weight": self._weight}
                parts.append(Explanation("meaning", gain, (), details))
            explanations.append(adding_up(parts, score))
        return explanations

    def _outside(self, rest: Candidates) -> Candidates:
        return rest._replace(scores=self._scale * rest.scores)


def _scaled(node: Explanation, factor: float) -> Explanation:
    children = tuple(_scaled(child, factor) for child in node.children)
    return replace(node, value=factor * node.value, children=children)
