"""Two ways to reach PageRank. Each is an endless series of iterations, which `solve` cuts off."""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from dotori.graph.crew import Crew, cores
from dotori.graph.extrapolation import Changes, extrapolate
from dotori.graph.kernels import Floats, Walk, sweep
from dotori.graph.layout import Layout
from dotori.graph.request import PageRankRequest
from dotori.model.errors import NotConverged

CYCLE = 8
"""How many sweeps lead to one extrapolation."""


class PageRank(NamedTuple):
    """Scores that sum to 1, and how much each iteration changed them (the L1 norm)."""

    scores: Floats
    residuals: list[float]


def solve(layout: Layout, teleport: Floats, scores: Floats, request: PageRankRequest) -> PageRank:
    """Improve `scores` in place. They and `teleport` are as `Walk` holds them."""
    with closing(Crew(min(request.threads or cores(), len(layout.waves[0])))) as crew:
        surfer = _Surfer(layout, teleport, scores, request.damping, crew)
        if request.iterations is not None:
            residuals = list(islice(_power_iteration(surfer), request.iterations))
        else:
            method = _power_iteration if request.method == "power" else _gauss_seidel
            residuals = _until_converged(method(surfer), request)
    # Rounding can overshoot a score of nearly nothing.
    np.maximum(scores, 0, out=scores)
    scores /= scores.sum()
    return PageRank(scores, residuals)


class _Surfer:
    """The scores, with all that must change when they do."""

    def __init__(
        self, layout: Layout, teleport: Floats, scores: Floats, damping: float, crew: Crew
    ) -> None:
        self.links, self.scores, self.damping, self.crew = layout.links, scores, damping, crew
        self.waves = layout.waves
        self.walk = Walk(scores, np.empty(2 * len(scores)), teleport)
        self.published, self.newest = self.walk.shares.reshape(2, -1)
        self.dangling = np.flatnonzero(self.links.portions == 0)
        self.refresh()

    def refresh(self) -> None:
        """Catch up with a change to the scores that no eager sweep made."""
        np.multiply(self.scores, self.links.portions, out=self.newest)
        self.published[:] = self.newest
        self.total = float(self.scores.sum())
        stuck = float(self.scores[self.dangling].sum())
        self.jumping = (1 - self.damping) * self.total + self.damping * stuck

    def sweep(self, *, eager: bool, changes: Changes) -> float:
        """Update every score once, and return the size of the change."""

        def sweep_block(rows: slice) -> tuple[float, float]:
            surfing = self.damping, self.jumping, eager
            return sweep(self.links, self.walk, rows.start, rows.stop, *surfing, changes)

        outcomes = []
        for wave in self.waves:
            outcomes += self.crew.map(sweep_block, wave)
            for rows in wave:
                self.published[rows] = self.newest[rows]
        size, more_jumping = map(sum, zip(*outcomes, strict=True))
        self.jumping += more_jumping
        return float(size / self.total)

    def leap(self, history: Changes) -> None:
        """Extrapolate, but not below 0: sweeps are sure to converge only from possible scores."""

        def leap_block(rows: slice) -> None:
            extrapolate(self.scores[rows], history[:, rows])
            np.abs(self.scores[rows], out=self.scores[rows])

        self.crew.map(leap_block, list(chain(*self.waves)))


def _power_iteration(surfer: _Surfer) -> Iterator[float]:
    while True:
        yield surfer.sweep(eager=False, changes=np.empty(0, np.float32))
        surfer.refresh()


def _gauss_seidel(surfer: _Surfer) -> Iterator[float]:
    """Sweeps that use each new score at once, with an extrapolation after each cycle."""
    history = np.empty((CYCLE, len(surfer.scores)), np.float32)
    to_beat = np.inf
    while True:
        for changes in history:
            residual = surfer.sweep(eager=True, changes=changes)
            yield residual
        # Sweeps alone always converge. They are left alone for as long as the latest
        # extrapolation has not kept up with what power iteration guarantees.
        if residual < to_beat:
            to_beat = residual * surfer.damping**CYCLE
            surfer.leap(history)
        surfer.refresh()


def _until_converged(iterations: Iterator[float], request: PageRankRequest) -> list[float]:
    residuals = []
    for residual in islice(iterations, request.max_iterations):
        residuals.append(residual)
        if residual < request.tolerance:
            return residuals
    raise NotConverged(
        f"PageRank still changed by {residuals[-1]:.2g} after {len(residuals):,} iterations, and "
        f"the tolerance is {request.tolerance:g}. Raise max_iterations or the tolerance, "
        "or lower the damping."
    )
