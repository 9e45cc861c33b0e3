"""The trained models as sources."""

from collections.abc import Callable

import numpy as np

from dotori.recommend.sources import Found, Source, Why
from dotori.recommenders import Candidates, Cause, Funnel, Visit

_IMPERSONAL = {
    "popular": "popular",
    "context": "popular",
    "trending": "trending",
    "newest": "newest",
    "funk_svd": "top_rated",
}


def recommended_by(funnel: Funnel, visit: Visit, strategy: str) -> Source:
    def why(cause: Cause) -> Why:
        if cause.item is None:
            return Why(_IMPERSONAL.get(cause.model, "taste"))
        return Why("history", int(cause.item))

    return lambda allowed, count: _found(funnel.recommend(visit, allowed, count, strategy), why)


def similar_by(funnel: Funnel, key: int) -> Source:
    def why(cause: Cause) -> Why:
        return Why("similar" if cause.model == "content" else "also", key)

    return lambda allowed, count: _found(funnel.similar(key, allowed, count), why)


def _found(found: Candidates, why: Callable[[Cause], Why]) -> Found:
    scores = found.scores.astype(np.float64)
    return Found(found.keys, scores, lambda keys: list(map(why, found.causes(keys))))
