"""Reorder the best hits so that neighbours differ. No hit is lost, so totals stay true."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

CAP_SPAN = 10
"""A cap holds within hits 1 to 10, 11 to 20 and so on, whatever the size of a page."""


_OVER_CAP = 4.0
"""Gains lie between -1 and 1, so this outweighs any."""


class Cap(NamedTuple):
    groups: NDArray[np.intp]
    most: int


def groups_of(values: Iterable[Hashable | None]) -> NDArray[np.intp]:
    """For each value, the index of the first that equals it. None equals nothing."""
    firsts: dict[Hashable, int] = {}
    groups = [i if value is None else firsts.setdefault(value, i) for i, value in enumerate(values)]
    return np.array(groups, np.intp)


def varied_order(
    scores: NDArray[np.float64],
    count: int,
    duplicates: NDArray[np.bool_],
    caps: Sequence[Cap] = (),
    likeness: NDArray[np.floating] | None = None,
    diversity: float = 0.0,
) -> NDArray[np.intp]:
    """The first `count` places, by maximal marginal relevance (Carbonell and Goldstein, 1998).

    A hit that would break a cap waits while any other is left, and duplicates come last.
    """
    if not len(scores) or (likeness is None and not caps):
        return np.argsort(duplicates, kind="stable")[:count]
    lowest = min(scores.min(), 0.0)
    relevance = (scores - lowest) / (scores.max() - lowest or 1.0)
    worth = (1 - diversity) * relevance - _OVER_CAP * (len(caps) + 1) * duplicates
    closest = np.zeros(len(scores))
    order: list[int] = []
    for place in range(min(count, len(scores))):
        gain = worth - diversity * closest
        neighbours = order[place - place % CAP_SPAN :]
        for groups, most in caps:
            taken = np.bincount(groups[neighbours], minlength=len(groups))
            gain -= _OVER_CAP * (taken[groups] >= most)
        order.append(best := int(gain.argmax()))
        worth[best] = -np.inf
        if likeness is not None:
            closest = np.maximum(closest, likeness[best])
    return np.array(order, np.intp)
