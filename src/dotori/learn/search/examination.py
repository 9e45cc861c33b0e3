"""How likely people are to look at each position, by a position-based model.

    P(click) = examination[position] * attraction[query, document]

A pair that moves, by a swap or a new ranker, tells the two factors apart. So does a pair that
stays, since attraction is taken to have a few levels that all positions share: the top may have
more good results than the bottom, but a good result is as good in either place.
"""

from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from dotori.learn.search.showings import Integers, Showings

Numbers = NDArray[np.float64]

POSITIONS = 20
"""The last of these stands for all the deeper ones."""
LEVELS = 4

# Where the log cannot tell, this much of the fall in log click rate is put down to position.
# Too little is the safe mistake, since it favours the ranking that is live.
_PRIOR_SHARE = 0.7
_PRIOR_STRENGTH = 4.0
_SMOOTHNESS = 20.0


class _Cells(NamedTuple):
    """The showings of one pair at one position. The cells of a pair lie together."""

    pairs: Integers
    positions: Integers
    shown: Numbers
    clicks: Numbers
    homes: Integers
    """For each pair, where the ranking first put it. That says how good it is likely to be."""
    copies: Integers
    """For each pair, how many it stands for. Most are seen once or twice, and so are alike."""

    @classmethod
    def of(cls, showings: Showings) -> Self:
        firsts, pairs = showings.pairs()
        codes = pairs * POSITIONS + showings.positions.clip(max=POSITIONS - 1)
        codes, cells, shown = np.unique(codes, return_inverse=True, return_counts=True)
        (pairs, positions), clicks = divmod(codes, POSITIONS), np.bincount(cells, showings.clicked)
        homes = showings.homes[firsts].clip(max=POSITIONS - 1)

        # Pairs with the same history get the same sum of random numbers.
        marks = np.random.default_rng(0).random((3, POSITIONS))
        of_cells = marks[0, positions] * shown + marks[1, positions] * clicks
        histories = np.bincount(pairs, of_cells) + marks[2, homes]
        kept = np.unique(histories, return_index=True, return_counts=True)[1:]
        examples, copies = (each[np.argsort(kept[0])] for each in kept)
        rows = np.isin(pairs, examples)
        counts = shown[rows].astype(np.float64), clicks[rows].astype(np.float64)
        return cls(
            examples.searchsorted(pairs[rows]), positions[rows], *counts, homes[examples], copies
        )


def examination(showings: Showings) -> Numbers:
    """For each position that was shown, against 1 for the first."""
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    model = _Model(_Cells.of(showings))
    fit = partial(minimize, model.loss, jac=True, method="L-BFGS-B", bounds=model.bounds)
    # On matrices this small, threads only wait for each other.
    with threadpool_limits(1, "blas"):
        fits = [fit(model.guess(share)) for share in (_PRIOR_SHARE, 1.0)]
    logs = model.unpacked(min(fits, key=lambda fit: fit.fun).x)[0]
    curve: Numbers = np.exp(logs)
    return curve


def at(curve: Numbers, positions: Integers) -> Numbers:
    return curve.take(positions, mode="clip")


class _Model:
    """Its parameters are the logs of examination, the logits of the levels, and their mixture."""

    def __init__(self, cells: _Cells) -> None:
        self._cells = cells
        self._depth = depth = int(cells.positions.max()) + 1
        counts = cells.copies[cells.pairs] * np.array([cells.clicks, cells.shown])
        clicks, shown = _sums(cells.positions, counts, depth)
        self._rates = (clicks + 0.5) / (shown + 0.5 * (shown.sum() + 2) / (clicks.sum() + 1))
        self._fall = np.log(np.minimum.accumulate(self._rates) / self._rates[0])
        ranks = np.arange(1.0, POSITIONS + 1)
        self._basis = np.stack([np.ones(POSITIONS), np.log(ranks), 1 / ranks])
        self.bounds = [(-8, 0)] * (depth - 1) + [(-9, 9)] * LEVELS + [(-20, 20)] * (3 * LEVELS)

    def guess(self, share: float) -> Numbers:
        top = np.log(self._rates[0] / (1 - self._rates[0]))
        levels = (top + np.linspace(-2, 2, LEVELS)).clip(-9, 9)
        return np.concatenate([share * self._fall[1:], levels, np.zeros(3 * LEVELS)])

    def unpacked(self, parameters: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        logs, logits, mixture = np.split(parameters, [self._depth - 1, self._depth - 1 + LEVELS])
        return np.append(0.0, logs), logits, mixture.reshape(LEVELS, 3)

    def loss(self, parameters: Numbers) -> tuple[float, Numbers]:
        """The negative log posterior, with each pair's level summed out, and its gradient."""
        from scipy.special import expit, log_softmax

        pairs, positions, shown, clicks, homes, copies = self._cells
        logs, logits, mixture = self.unpacked(parameters)
        levels, shares = expit(logits), log_softmax(mixture @ self._basis, axis=0)
        chances = levels[:, None] * np.exp(logs)
        fit = clicks * np.log(chances)[:, positions]
        fit += (shown - clicks) * np.log1p(-chances)[:, positions]
        joint = _sums(pairs, fit, len(homes)) + shares[:, homes]
        odds = np.exp(joint - (peaks := joint.max(axis=0)))
        beliefs = copies * odds / (totals := odds.sum(axis=0))

        of_cells = beliefs[:, pairs]
        clicked, all_shown = (_sums(positions, of_cells * n, self._depth) for n in (clicks, shown))
        slopes = (clicked - all_shown * chances) / (1 - chances)
        members = _sums(homes, beliefs, POSITIONS)
        surplus = (members - np.exp(shares) * members.sum(axis=0)) @ self._basis.T

        away = logs - _PRIOR_SHARE * self._fall
        pull = _PRIOR_STRENGTH * away
        pull -= _SMOOTHNESS * np.diff(np.diff(away), prepend=0, append=0)
        penalty = (away @ pull + 0.1 * (mixture**2).sum()) / 2
        gradient = [
            (pull - slopes.sum(axis=0))[1:],
            -slopes.sum(axis=1) * (1 - levels),
            (0.1 * mixture - surplus).ravel(),
        ]
        return float(penalty - copies @ (peaks + np.log(totals))), np.concatenate(gradient)


def _sums(groups: Integers, rows: NDArray[Any], count: int) -> Numbers:
    return np.array([np.bincount(groups, row, count) for row in rows])
