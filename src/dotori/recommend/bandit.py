"""Thompson sampling: show each arm as often as it is likely to be the best."""

import numpy as np
from numpy.typing import NDArray

DRAWS = 512


class Bandit:
    """A table of draws from the posteriors. A choice reads one row, so its probability is exact."""

    def __init__(self, shown: NDArray[np.int64], won: NDArray[np.int64], seed: int) -> None:
        # The prior is worth one win at the arms' common rate. A flat one would expect an untried
        # arm to be clicked every second time.
        lost = np.maximum(shown - won, 0)
        losses = lost + (lost.sum() + 1) / (won.sum() + 1)
        self._draws = np.random.default_rng(seed).beta(1 + won, losses, (DRAWS, len(won)))

    def probabilities(self, arms: NDArray[np.intp]) -> NDArray[np.float64]:
        """How often each of some arms is chosen, when only they may be."""
        return np.bincount(self._winners(arms), minlength=len(arms)) / DRAWS

    def choose(self, arms: NDArray[np.intp], lot: int) -> tuple[int, float]:
        """The arm that a random number falls on, and the probability of that."""
        winners = self._winners(arms)
        winner = winners[lot % DRAWS]
        return int(arms[winner]), float(np.mean(winners == winner))

    def _winners(self, arms: NDArray[np.intp]) -> NDArray[np.intp]:
        winners: NDArray[np.intp] = self._draws[:, arms].argmax(axis=1)
        return winners
