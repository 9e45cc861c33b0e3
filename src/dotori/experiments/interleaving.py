"""Team-draft interleaving: two rankings take turns to pick, and a coin says who picks first."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import count, takewhile
from typing import NamedTuple


class Pick(NamedTuple):
    id: str
    team: int | None
    """Whose pick it was. None if both rankings put it there, so that a click says nothing."""


def team_draft(
    first: Sequence[str],
    second: Sequence[str],
    coin: Callable[[int], bool],
    placed: Collection[str] = (),
) -> list[Pick]:
    """The top k picks depend only on the top k of each ranking, so pages fit together.

    An id in `placed` keeps its position if it has the same one in both, as a pinned item does.
    """
    pairs = list(enumerate(zip(first, second, strict=False)))
    agreed = {place: a for place, (a, _) in takewhile(lambda p: p[1][0] == p[1][1], pairs)}
    agreed |= {place: a for place, (a, b) in pairs if a == b and a in placed}
    picks = list(_drafted(first, second, coin, set(agreed.values())))
    for place, id in sorted(agreed.items()):
        picks.insert(place, Pick(id, None))
    return picks


def _drafted(
    first: Sequence[str], second: Sequence[str], coin: Callable[[int], bool], taken: set[str]
) -> Iterator[Pick]:
    rankings = iter(first), iter(second)
    for round in count():
        before = len(taken)
        for team in (1, 0) if coin(round) else (0, 1):
            if (id := next((id for id in rankings[team] if id not in taken), None)) is not None:
                taken.add(id)
                yield Pick(id, team)
        if len(taken) == before:
            return
