"""Reorder the top of a list by a cross-encoder, which reads each passage with the query."""

from collections.abc import Callable, Sequence

import numpy as np

from dotori.model.explanation import Explanation, sum_of
from dotori.model.retrieval import Candidates
from dotori.ranking.fusion import Scores
from dotori.results import Hit
from dotori.search.passages import Found, PassageFinder
from dotori.search.windows import Ranking, Windowed, adding_up

Judge = Callable[[Sequence[str]], Scores]
"""Gives the logit of each passage."""


class RereadRanking(Windowed):
    def __init__(
        self,
        inner: Ranking,
        window: Candidates,
        hits: Sequence[Hit],
        finder: PassageFinder,
        judge: Judge,
    ) -> None:
        best = {found.place: found.read for found in reversed(finder.best(hits))}
        texts = [best.get(place, "") for place in range(len(hits))]
        verdicts = _verdicts(judge, texts, float(window.scores.min()))
        self._verdicts = dict(zip(window.keys.tolist(), verdicts, strict=True))
        rescored = window._replace(scores=np.array([verdict.value for verdict in verdicts]))
        super().__init__(inner, rescored, len(hits))

    def explain(self, best: Candidates) -> list[Explanation]:
        rows = zip(best.keys.tolist(), best.scores.tolist(), self._inner.explain(best), strict=True)
        return [
            adding_up(list(self._verdicts[key].children), score) if key in self._verdicts else first
            for key, score, first in rows
        ]


def reread_passages(passages: list[Found], depth: int, judge: Judge) -> list[Found]:
    if not (window := passages[:depth]):
        return passages
    verdicts = _verdicts(judge, [found.read for found in window], window[-1].explanation.value)
    window = [f._replace(explanation=v) for f, v in zip(window, verdicts, strict=True)]
    return sorted(window, key=lambda found: -found.explanation.value) + passages[depth:]


def _verdicts(judge: Judge, texts: Sequence[str], floor: float) -> list[Explanation]:
    """Each starts from the window's least score, so that the window stays ahead of the rest."""
    logits = judge(texts)
    chances = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    start = Explanation("least score reranked", floor)
    return [
        sum_of("score", [start, Explanation("cross-encoder", chance, (), {"logit": logit})])
        for chance, logit in zip(chances.tolist(), logits.tolist(), strict=True)
    ]
