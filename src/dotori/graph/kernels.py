"""The compiled loops over a graph's links."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.native import helper, kernel
from dotori.native.bits import prefetch

Floats = NDArray[np.float64]

LOOKAHEAD = 128
"""How many links ahead a sweep asks for the memory that it will read."""

# With unsigned indices, Numba leaves out its test for negative ones. A helper receives its integers
# as signed, so each one here casts them back.
_ONE, _TWO, _THREE, _FOUR, _NEAR, _AHEAD = map(np.uint64, (1, 2, 3, 4, 24, LOOKAHEAD))


class Links(NamedTuple):
    """A row for each node, which lists the links that point to it."""

    starts: NDArray[np.uint64]
    """Where each row's links start, and where the last row's end."""
    sources: NDArray[np.uint32]
    """The row that a link comes from, plus the number of rows if both ends are in one block."""
    weights: Floats
    """Empty if every link weighs 1."""
    portions: Floats
    """The part of a row's score that each unit of link weight carries; 0 if the row dangles."""
    loops: NDArray[np.float32]
    """The part of a row's score that its link to itself carries."""


class Walk(NamedTuple):
    """Where the random surfer is."""

    scores: Floats
    shares: Floats
    """Scores times portions, twice: as other blocks see them, then as their own block does."""
    teleport: Floats
    """The chance of a jump to each row; a single number if all are the same."""


@kernel
def place(
    links: Links,
    cursors: NDArray[np.uint64],
    sources: NDArray[np.uint32],
    targets: NDArray[np.uint32],
    weights: Floats,
) -> None:
    """Append each edge to its target's row."""
    for edge in range(len(sources)):
        if edge + 16 < len(sources):
            prefetch(links.sources, cursors[targets[edge + 16]])
        slot = cursors[targets[edge]]
        cursors[targets[edge]] = slot + _ONE
        links.sources[slot] = sources[edge]
        if len(weights):
            links.weights[slot] = weights[edge]


@kernel
def merge_repeats(links: Links, blocks: NDArray[np.int64], latest: NDArray[np.uint64]) -> None:
    """Join repeated links and mark those within a block.

    `portions` and `loops` receive the weight that leaves each row, in all and for the row itself.
    `latest` starts as zeros, and tracks the place after each source's latest link.
    """
    rows, weighted = len(links.portions), len(links.weights) > 0
    read = written = np.uint64(0)
    for block in range(len(blocks) - 1):
        first, last = blocks[block], blocks[block + 1]
        for row in range(first, last):
            start, end = written, links.starts[row + 1]
            for link in range(read, end):
                coming = links.sources[link + _NEAR]
                prefetch(latest, coming)
                prefetch(links.portions, coming)
                source = links.sources[link]
                weight = links.weights[link] if weighted else 1.0
                if latest[source] <= start:
                    links.sources[written] = source + rows * ((first <= source) & (source < last))
                    if weighted:
                        links.weights[written] = weight
                    written += _ONE
                    latest[source] = written
                elif weighted:
                    links.weights[latest[source] - _ONE] += weight
                else:
                    continue
                links.portions[source] += weight
                if source == row:
                    links.loops[row] += weight
            read = end
            links.starts[row + 1] = written


@kernel
def sweep(
    links: Links,
    walk: Walk,
    first: int,
    last: int,
    damping: float,
    jumping: float,
    eager: bool,
    changes: NDArray[np.float32],
) -> tuple[float, float]:
    """Update the scores of one block, while a mass of `jumping` teleports.

    An `eager` sweep (Gauss-Seidel) lets later rows see each new score, and settles self-links at
    once. Returns the L1 size of the changes, and what they add to the mass that teleports.
    """
    rows = np.uint64(len(walk.scores))
    step = np.uint64(len(walk.teleport) > 1)
    size = more_jumping = 0.0
    for row in range(np.uint64(first), np.uint64(last)):
        inflow = _inflow(links, walk.shares, links.starts[row], links.starts[row + _ONE])
        score, portion = walk.scores[row], links.portions[row]
        change = damping * inflow + (jumping * walk.teleport[row * step] - score)
        if eager:
            change *= 1 / (1 - damping * links.loops[row])
            walk.shares[rows + row] = (score + change) * portion
            changes[row] = change
        walk.scores[row] = score + change
        size += abs(change)
        more_jumping += change * (1 - damping * (portion > 0))
    return size, more_jumping


@helper
def _inflow(links: Links, shares: Floats, start: np.uint64, stop: np.uint64) -> float:
    link, end, total = np.uint64(start), np.uint64(stop), 0.0
    if len(links.weights):
        while link < end:
            total += _share(links, shares, link) * links.weights[link]
            link += _ONE
        return total
    # Four at a time, so that each addition need not wait for the one before.
    while link + _FOUR <= end:
        pair = _share(links, shares, link) + _share(links, shares, link + _ONE)
        total += pair + (_share(links, shares, link + _TWO) + _share(links, shares, link + _THREE))
        link += _FOUR
    while link < end:
        total += _share(links, shares, link)
        link += _ONE
    return total


@helper
def _share(links: Links, shares: Floats, link: np.uint64) -> float:
    prefetch(shares, links.sources[np.uint64(link) + _AHEAD])
    share: float = shares[links.sources[np.uint64(link)]]
    return share
