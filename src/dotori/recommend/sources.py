"""A source ranks the items that it has an opinion on. Lists are made by combining sources."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.int64]
Scores = NDArray[np.float64]
Mask = NDArray[np.bool_]
"""By key, whether an item may be given."""

FUSION_DEPTH = 200
"""Fixed, so that a fused list is the same whatever page is asked for."""
_RANK_OFFSET = 5
_FIRST_HITS = 20


class Why(NamedTuple):
    kind: str
    item: int | None = None
    """The key of the item that led to this one."""
    detail: str = ""


class Found(NamedTuple):
    """Best first, with positive scores. `why` is asked only about the hits that are shown."""

    keys: Keys
    scores: Scores
    why: Callable[[Keys], list[Why]]


Source = Callable[[Mask, int], Found]
"""Gives up to so many allowed items. A shorter answer is the start of a longer one."""


def always(why: Why) -> Callable[[Keys], list[Why]]:
    return lambda keys: [why] * len(keys)


NOTHING = Found(np.empty(0, np.int64), np.empty(0), lambda keys: [])


def listed(keys: Keys, scores: Scores, why: Callable[[Keys], list[Why]]) -> Source:
    """The source of a list that is in order already."""

    def best(allowed: Mask, count: int) -> Found:
        places = np.flatnonzero(passing(allowed, keys))[:count]
        return Found(keys[places], scores[places], why)

    return best


def scored(by_key: Scores, why: Callable[[Keys], list[Why]]) -> Source:
    """The source of the items with a positive score. Ties break by key."""
    keys = np.flatnonzero(by_key > 0)
    keys = keys[np.argsort(-by_key[keys], kind="stable")]
    return listed(keys, by_key[keys] / by_key.max(initial=0), why)


def passing(allowed: Mask, keys: NDArray[np.integer]) -> Mask:
    """Key 0 is never an item, and nor is a key that is newer than the mask."""
    return allowed[np.where(keys < len(allowed), keys, 0)]


def in_turn(sources: Callable[[], Iterable[Source]]) -> Source:
    """Each source fills what the earlier ones left, and is not even made if they left nothing."""

    def best(allowed: Mask, count: int) -> Found:
        parts: list[Found] = []
        for source in sources():
            found = source(allowed, count)
            if not len(found.keys):
                continue
            if parts:
                below = parts[-1].scores[-1] / (2 * found.scores[0])
                found = found._replace(scores=found.scores * below)
            parts.append(found)
            if (count := count - len(found.keys)) <= 0:
                break
            allowed = allowed.copy()
            allowed[found.keys] = False
        if len(parts) < 2:
            return parts[0] if parts else NOTHING
        keys, scores = (np.concatenate(arrays) for arrays in list(zip(*parts, strict=True))[:2])
        origins = np.repeat(np.arange(len(parts)), [len(part.keys) for part in parts])
        return Found(keys, scores, _why_among(parts, keys, origins))

    return best


def fused(weighted: Sequence[tuple[Source, float]]) -> Source:
    """Reciprocal rank fusion. An item's reason is that of the source that did most for it."""

    def best(allowed: Mask, count: int) -> Found:
        parts = [source(allowed, FUSION_DEPTH) for source, _ in weighted]
        sizes = [len(part.keys) for part in parts]
        if not any(sizes):
            return NOTHING
        origins = np.repeat(np.arange(len(parts)), sizes)
        ranks = np.concatenate([np.arange(size) for size in sizes])
        weights = np.array([weight for _, weight in weighted])
        votes = weights[origins] / weights.sum() * _RANK_OFFSET / (ranks + _RANK_OFFSET)
        strongest = np.argsort(-votes, kind="stable")
        voted = np.concatenate([part.keys for part in parts])[strongest]
        keys, firsts, places = np.unique(voted, return_index=True, return_inverse=True)
        totals = np.bincount(places, votes[strongest]).astype(np.float64)
        order = np.argsort(-totals, kind="stable")[:count]
        return Found(
            keys[order], totals[order], _why_among(parts, keys, origins[strongest][firsts])
        )

    return best


def narrowed(source: Source, within: Mask) -> Source:
    return lambda allowed, count: source(allowed & within, count)


def only(source: Source, wanted: Mask) -> Source:
    """Those of a source's first hits that are wanted. Unlike `narrowed`, it digs no deeper."""

    def best(allowed: Mask, count: int) -> Found:
        keys, scores, why = source(allowed, _FIRST_HITS)
        return listed(keys, scores, why)(wanted, count)

    return best


def reworded(source: Source, reword: Callable[[int, Why], Why]) -> Source:
    def best(allowed: Mask, count: int) -> Found:
        found = source(allowed, count)
        return found._replace(why=lambda keys: list(map(reword, keys.tolist(), found.why(keys))))

    return best


def _why_among(
    parts: Sequence[Found], keys: Keys, origins: NDArray[np.intp]
) -> Callable[[Keys], list[Why]]:
    def why(shown: Keys) -> list[Why]:
        origin_of = dict(zip(keys.tolist(), origins.tolist(), strict=True))
        shown_origins = np.array([origin_of[key] for key in shown.tolist()])
        reasons: dict[int, Why] = {}
        for origin in set(shown_origins.tolist()):
            theirs = shown[shown_origins == origin]
            reasons.update(zip(theirs.tolist(), parts[origin].why(theirs), strict=True))
        return [reasons[key] for key in shown.tolist()]

    return why
