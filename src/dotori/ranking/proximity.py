"""A boost for query words that stand together, after Metzler and Croft's sequential dependence."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.model.retrieval import Candidates, Matches, Pair

WINDOW = 50
"""How many of the best candidates are rescored. It is fixed, so every page sees one order."""
REACH = 7
"""Two terms are near when they are at most this many positions apart."""

_ADJACENT_WEIGHT = 0.2
_NEAR_WEIGHT = 0.2


def proximity_scores(
    matches: Matches, pairs: Sequence[Pair], candidates: Candidates
) -> NDArray[np.float64]:
    adjacent, near = matches.closeness(pairs, candidates, REACH)
    # A pair says no more than its commoner word does.
    rarity = np.array([min(matches.idf(pair.first), matches.idf(pair.second)) for pair in pairs])
    evidence = _ADJACENT_WEIGHT * _saturated(adjacent) + _NEAR_WEIGHT * _saturated(near)
    scores: NDArray[np.float64] = (rarity[:, None] * evidence).sum(axis=0)
    return scores


def _saturated(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    return 2 * counts / (counts + 1)
