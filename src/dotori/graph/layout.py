"""Arranges a graph's links in the order in which they are quickest to sweep."""

from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.graph.kernels import LOOKAHEAD, Floats, Links, merge_repeats, place
from dotori.graph.numbering import Numbering, chunks
from dotori.model.errors import LimitExceeded

MAX_NODES = 2**31

WINDOW = 1_024
"""Rows are sorted by length within windows of this many. Runs of equal length let the processor
predict where each row ends, and nodes that were near each other stay near."""
BLOCK_WORK = 500_000
"""About how many links one thread sweeps at a time."""
ROW_WORK = 4
"""A row's own cost, in links."""
WAVE = 8
"""At most this many blocks are swept at once."""


class Layout(NamedTuple):
    links: Links
    rows: NDArray[np.uint32]
    """The row of each node."""
    waves: list[list[slice]]
    """The blocks of rows that are swept at once. Each sees the new scores of earlier waves."""


def arrange(edges: Numbering, weights: Floats | None) -> Layout:
    """Sort the edges by target, by counting."""
    count = len(edges.codes)
    if count > MAX_NODES:
        raise LimitExceeded(f"A graph holds at most {MAX_NODES:,} nodes.")
    row_of_code, starts = _plan_rows(edges)
    links = Links(
        starts,
        sources=np.zeros(len(edges.sources) + LOOKAHEAD, np.uint32),
        weights=np.empty(0 if weights is None else len(weights)),
        portions=np.zeros(count),
        loops=np.zeros(count, np.float32),
    )
    # Only ratios of weights matter, and sums of these cannot overflow.
    unit = 1.0 if weights is None else weights.max(initial=0) or 1.0
    cursors = starts[:-1].copy()
    for part in chunks(len(edges.sources)):
        ends = row_of_code.take(edges.sources[part]), row_of_code.take(edges.targets[part])
        place(links, cursors, *ends, links.weights if weights is None else weights[part] / unit)
    blocks = _plan_blocks(starts)
    cursors.fill(0)
    merge_repeats(links, blocks, cursors)
    leaving = links.portions
    leaving[leaving < np.finfo(float).tiny] = np.inf
    np.reciprocal(leaving, out=links.portions)
    np.minimum(links.loops * links.portions, 1, out=links.loops)
    return Layout(links, row_of_code[edges.codes], _plan_waves(blocks))


def _plan_rows(edges: Numbering) -> tuple[NDArray[np.uint32], NDArray[np.uint64]]:
    """The row of each code, and where each row starts."""
    in_degrees = np.zeros(int(edges.codes.max(initial=0)) + 1, np.int64)
    for part in chunks(len(edges.targets)):
        np.add.at(in_degrees, edges.targets[part], 1)
    codes = np.sort(edges.codes)
    for part in chunks(len(codes)):
        lengths = np.minimum(in_degrees[codes[part]], 63)
        keys = np.arange(len(lengths)) // WINDOW * 64 + lengths
        codes[part] = codes[part][np.argsort(keys.astype(np.uint16), kind="stable")]
    row_of_code = np.zeros(len(in_degrees), np.uint32)
    row_of_code[codes] = np.arange(len(codes), dtype=np.uint32)
    starts = np.zeros(len(codes) + 1, np.uint64)
    np.cumsum(in_degrees[codes], dtype=np.uint64, out=starts[1:])
    return row_of_code, starts


def _plan_blocks(starts: NDArray[np.uint64]) -> NDArray[np.int64]:
    """Blocks of equal work. They depend on the graph alone, so scores do not vary with threads."""
    work = starts.view(np.int64) + np.arange(0, ROW_WORK * len(starts), ROW_WORK)
    count = max(1, int(work[-1]) // BLOCK_WORK)
    if count > 1:
        # An even number in each wave keeps two threads equally busy.
        count += -count % (2 * _wave_count(count))
    cuts = np.searchsorted(work, np.linspace(0, work[-1], count + 1)[:-1].astype(np.int64))
    # A cut through a window would part the pages of every site in it.
    return np.unique(np.append(cuts // WINDOW * WINDOW, len(starts) - 1))


def _plan_waves(bounds: NDArray[np.int64]) -> list[list[slice]]:
    """Neighbours go in different waves, or a site that lies in both would settle half as fast."""
    blocks = [slice(*ends) for ends in pairwise(bounds.tolist())]
    count = min(_wave_count(len(blocks)), len(blocks))
    return [blocks[first::count] for first in range(count)]


def _wave_count(blocks: int) -> int:
    return max(2, ceil(blocks / WAVE))
