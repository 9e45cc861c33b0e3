"""Wire what training has made into a searcher."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import TYPE_CHECKING

from dotori.model.protocols import Store
from dotori.ranking.learned.features import Taste
from dotori.ranking.learned.fields import NumericFields
from dotori.ranking.learned.ranker import SearchRanker
from dotori.search.lessons import Learned
from dotori.search.state import Search
from dotori.store.events import RequestLog

if TYPE_CHECKING:
    from dotori.recommenders import Funnel

TICK = 0.001
"""An event's time is rounded to this many seconds."""


def learned(
    store: Store,
    log: RequestLog,
    ranker: Callable[[], SearchRanker | None],
    funnel: Callable[[], "Funnel | None"],
) -> Learned:
    def taste(search: Search) -> Taste | None:
        """The history is read now, before any click on this search can be in it."""
        request = search.request
        if request.user is None or (models := funnel()) is None:
            return None
        from dotori.recommend.taste import TASTE_EVENTS, taste_features

        # A click on the first page must not reorder the second.
        began = log.last_asked(request.user, request.query) if request.offset else None
        before = began - TICK if began else inf
        history = log.events.latest(request.user, search.settings.events, TASTE_EVENTS, before)
        return partial(taste_features, models, history) if len(history) else None

    return Learned(ranker, taste, NumericFields(store))
