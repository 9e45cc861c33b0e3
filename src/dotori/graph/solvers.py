"""Two ways to reach PageRank. Each is an endless series of iterations, which `solve` cuts off."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.graph.kernels import Floats, Walk, sweep
from dotori.graph.layout import Layout
from dotori.graph.request import PageRankRequest
from dotori.model.errors import NotConverged

WAVE = 8
"""How many blocks are swept at once. A wave sees the new scores of the waves before it."""
CYCLE = 8
"""How many sweeps lead to one extrapolation."""
_TILE = 8_192

Block = tuple[int, int]
Changes = NDArray[np.float32]


class PageRank(NamedTuple):
    """Scores that sum to 1, and how much each iteration changed them (the L1 norm)."""

    scores: Floats
    residuals: list[float]


def solve(layout: Layout, teleport: Floats, scores: Floats, request: PageRankRequest) -> PageRank:
    """Improve `scores` in place. Both vectors are in the order of rows, and sum to 1."""
    threads = min(request.threads or _cores(), WAVE, len(layout.blocks) - 1)
    with ThreadPoolExecutor(threads) as pool:
        surfer = _Surfer(
            layout, teleport, scores, request.damping, pool.map if threads > 1 else map
        )
        if request.iterations is not None:
            residuals = list(islice(_power_iteration(surfer), request.iterations))
        else:
            method = _power_iteration if request.method == "power" else _gauss_seidel
            residuals = _until_converged(method(surfer), request)
    # Extrapolation can overshoot a score of nearly nothing.
    np.maximum(scores, 0, out=scores)
    scores /= scores.sum()
    return PageRank(scores, residuals)


class _Surfer:
    """The scores, with all that must change when they do."""

    def __init__(
        self,
        layout: Layout,
        teleport: Floats,
        scores: Floats,
        damping: float,
        map: Callable[..., Iterable[Any]],
    ) -> None:
        self.links, self.scores, self.damping, self.map = layout.links, scores, damping, map
        self.blocks: list[Block] = list(pairwise(layout.blocks.tolist()))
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

        def sweep_block(block: Block) -> tuple[float, float]:
            return sweep(self.links, self.walk, *block, self.damping, self.jumping, eager, changes)

        outcomes: list[tuple[float, float]] = []
        for start in range(0, len(self.blocks), WAVE):
            wave = self.blocks[start : start + WAVE]
            outcomes += self.map(sweep_block, wave)
            rows = slice(wave[0][0], wave[-1][1])
            self.published[rows] = self.newest[rows]
        size, more_jumping = map(sum, zip(*outcomes, strict=True))
        self.jumping += more_jumping
        return float(size / self.total)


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
            _extrapolate(surfer, history)
        surfer.refresh()


def _extrapolate(surfer: _Surfer, history: Changes) -> None:
    """Reduced rank extrapolation: move to the mix of the cycle's scores that changes least."""
    products = sum(surfer.map(partial(_inner_products, history), surfer.blocks))
    sizes = np.sqrt(np.diagonal(products))
    if not sizes.all():
        return
    # Changes soon become nearly parallel. The small ridge keeps rounding errors out of the mix.
    cosines = products / np.outer(sizes, sizes) + 1e-13 * np.eye(CYCLE)
    mix = np.linalg.solve(cosines, 1 / sizes) / sizes
    # The scores after one sweep are the latest scores, less the changes of all later sweeps.
    undone = np.cumsum(mix / mix.sum())[:-1]

    def move(block: Block) -> None:
        for tile in _tiles(block):
            surfer.scores[tile] -= np.einsum("s,sr->r", undone, history[1:, tile].astype(float))

    list(surfer.map(move, surfer.blocks))


def _inner_products(history: Changes, block: Block) -> Floats:
    products = np.zeros((CYCLE, CYCLE))
    for tile in _tiles(block):
        changes = history[:, tile].astype(float)
        products += changes @ changes.T
    return products


def _tiles(block: Block) -> Iterator[slice]:
    first, last = block
    return (slice(start, min(start + _TILE, last)) for start in range(first, last, _TILE))


def _until_converged(iterations: Iterator[float], request: PageRankRequest) -> list[float]:
    residuals = []
    for residual in islice(iterations, request.max_iterations):
        residuals.append(residual)
        if 0 <= residual < request.tolerance:
            return residuals
    raise NotConverged(
        f"PageRank still changed by {residuals[-1]:.2g} after {len(residuals):,} iterations, and "
        f"the tolerance is {request.tolerance:g}. Raise max_iterations or the tolerance, "
        "or lower the damping."
    )


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
