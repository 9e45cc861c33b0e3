"""Reorder the top of a list by the trained ranker, and by the swaps that measure position bias."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.model.explanation import Explanation
from dotori.model.retrieval import Candidates
from dotori.model.scope import Visible
from dotori.ranking.fusion import Scores
from dotori.ranking.learned.tables import Features
from dotori.search.windows import Ranking, Windowed, adding_up

WINDOW = 100
SWAPPED = 11
"""Swaps stay among this many hits, so the last of a usual page may yield to the next."""


class Correction(NamedTuple):
    """The ranker's verdict on a window."""

    factors: Scores
    """From 1 up, so that the window stays ahead of the rest."""
    gains: Scores
    credits: Callable[[], Features]


class LearnedRanking(Windowed):
    def __init__(
        self,
        inner: Ranking,
        window: Candidates,
        correction: Correction | None,
        swap_seed: int | None,
        visible: Visible,
    ) -> None:
        self._before = window
        self._correction = correction
        self._visible = visible
        self._corrected = window.scores + correction.gains if correction else window.scores
        self._final = self._corrected.copy()
        self.shifts: dict[int, int] = {}
        """By key, how many places a swap moved a hit down."""
        if swap_seed is not None:
            self._swap(np.lexsort((window.keys, -self._corrected))[:SWAPPED], swap_seed)
        super().__init__(inner, window._replace(scores=self._final), WINDOW)

    def explain(self, best: Candidates) -> list[Explanation]:
        place_of = {key: place for place, key in enumerate(self._before.keys.tolist())}
        keys = enumerate(best.keys.tolist())
        places = {index: place_of[key] for index, key in keys if key in place_of}
        before = best.scores.copy()
        before[list(places)] = self._before.scores[list(places.values())]
        explanations = self._inner.explain(best._replace(scores=before))
        credits = self._correction.credits() if self._correction else {}
        for index, place in places.items():
            parts: list[Explanation] = list(explanations[index].children)
            parts += self._parts(place, credits)
            explanations[index] = adding_up(parts, float(best.scores[index]))
        return explanations

    def _swap(self, order: NDArray[np.intp], seed: int) -> None:
        """Radlinski and Joachims's FairPairs: pair the hits off, and flip each pair by a coin."""
        coins = np.random.default_rng(seed).integers(2, size=len(order) + 1)
        uppers = np.arange(coins[-1], len(order) - 1, 2)
        uppers = uppers[coins[uppers] == 1]
        # Equal scores would go back into the order of their keys.
        nudges = 1e-12 * np.abs(self._final).max() * np.arange(len(order), 0, -1)
        scores = self._final[order] + nudges
        scores[uppers], scores[uppers + 1] = scores[uppers + 1], scores[uppers]
        self._final[order] = scores
        keys = self._before.keys[order]
        self.shifts = dict.fromkeys(keys[uppers].tolist(), 1)
        self.shifts |= dict.fromkeys(keys[uppers + 1].tolist(), -1)

    def _parts(self, place: int, credits: Features) -> list[Explanation]:
        parts = []
        if (correction := self._correction) and (gain := float(correction.gains[place])):
            # The factor is against the candidate that the ranker likes least, and so are these.
            least = int(correction.factors.argmin())
            shares: dict[str, float] = defaultdict(float)
            for name, values in credits.items():
                _, _, field = name.partition(":")
                shown = name if not field or field in self._visible else "another feature"
                shares[shown] += float(values[place] - values[least])
            scale = gain / (sum(shares.values()) or 1)
            reasons = (Explanation(name, scale * share) for name, share in shares.items() if share)
            children = tuple(sorted(reasons, key=lambda reason: -reason.value))
            details = {"factor": float(correction.factors[place])}
            parts.append(Explanation("ranker", gain, children, details))
        if int(self._before.keys[place]) in self.shifts:
            parts.append(Explanation("swap", float(self._final[place] - self._corrected[place])))
        return parts
