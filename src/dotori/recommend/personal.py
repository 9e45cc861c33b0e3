"""The sources of one visitor's recommendations, from the most personal to the least."""

from collections.abc import Callable, Iterator

import numpy as np

from dotori.model.errors import InvalidRequest
from dotori.model.lazy import lazy
from dotori.model.recommending import RecommendRequest
from dotori.model.scope import Visible
from dotori.recommend.knowledge import Knowledge
from dotori.recommend.sources import Source, Why, fused, in_turn, narrowed, only, reworded
from dotori.recommend.trained import recommended_by
from dotori.recommend.visitor import Visitor
from dotori.recommenders import STRATEGIES, Visit
from dotori.recommenders.funnel import unknown_strategy

LATEST_ITEMS = 5
"""How many of a visitor's items are followed up where no trained model can."""
OLDER_WEIGHT = 0.7
UNLEARNED_WEIGHT = 0.6
"""Of content against the trained models, for items that are newer than they."""

_NEED_NO_TRAINING = ("default", "popular", "trending", "newest", "content")


class Personal:
    """Every allowed item is somewhere in its list."""

    def __init__(
        self,
        known: Knowledge,
        request: RecommendRequest,
        visitor: Visitor,
        alike: Callable[[int], Source],
    ) -> None:
        if request.strategy == "default":
            chosen = known.catalogue.settings.strategies.recommend
            is_ready = chosen in _NEED_NO_TRAINING or (known.funnel and chosen in known.funnel)
            if chosen != "default" and is_ready:
                request = request.model_copy(update={"strategy": chosen})
        self._known = known
        self._request = request
        self._visitor = visitor
        self._alike = alike
        if request.strategy not in _NEED_NO_TRAINING and known.funnel is None:
            raise _not_ready(request.strategy)

    def source(self, visible: Visible) -> Source:
        everything = in_turn(self._sources)
        if not (interests := self._request.interests):
            return everything
        about = {name: self._known.catalogue.content.about(name, visible) for name in interests}

        def reword(key: int, why: Why) -> Why:
            interest = next(name for name, mask in about.items() if mask[key])
            return why if why.kind in ("history", "taste") else Why("interest", detail=interest)

        wanted = narrowed(everything, np.logical_or.reduce(list(about.values())))
        return in_turn(lambda: [reworded(wanted, reword), everything])

    def _sources(self) -> Iterator[Source]:
        known, strategy, context = self._known, self._request.strategy, self._request.context
        is_stranger = not len(self._visitor.liked)
        if context and is_stranger and strategy in ("default", "trending"):
            yield known.activity.trending_in(context)
        if strategy == "newest":
            yield known.catalogue.newest
        if not is_stranger and strategy in ("default", "content"):
            yield from self._fresh()
        if (funnel := known.funnel) is None:
            yield known.activity.popular if strategy == "popular" else known.activity.trending
        else:
            if strategy in funnel or strategy not in _NEED_NO_TRAINING:
                yield recommended_by(funnel, self._visit, strategy)
            if strategy != "default" and "trending" in funnel:
                yield recommended_by(funnel, self._visit, "trending")
        yield known.catalogue.newest

    def _fresh(self) -> Iterator[Source]:
        """What the visitor's latest items lead to, where the trained models cannot tell."""
        known, strategy = self._known, self._request.strategy
        funnel = known.funnel if known.funnel and strategy in known.funnel else None
        if funnel and known.catalogue.size <= funnel.size:
            return
        votes: list[tuple[Source, float]] = []
        for age, key in enumerate(self._visitor.latest(LATEST_ITEMS)):
            weight = OLDER_WEIGHT**age
            if funnel and key < funnel.size:
                votes.append((only(self._alike(key), known.unlearned), weight))
                continue
            votes.append((self._alike(key), weight))
            if funnel is None and strategy == "default":
                votes.append((known.activity.liked_with(key), 2 * weight))
        votes = [
            (reworded(source, lambda _, why: Why("history", why.item)), w) for source, w in votes
        ]
        if funnel:
            votes.append((recommended_by(funnel, self._visit, strategy), self._trained_weight()))
        elif strategy == "default":
            votes.append((known.activity.trending, OLDER_WEIGHT))
        yield fused(votes)

    def _trained_weight(self) -> float:
        """With a history of new items alone, the models have nothing personal to say."""
        size = self._known.funnel.size if self._known.funnel else 0
        return 1 / UNLEARNED_WEIGHT if (self._visitor.liked < size).any() else UNLEARNED_WEIGHT / 2

    @lazy
    def _visit(self) -> Visit:
        return self._visitor.visit(self._request.context)


def _not_ready(strategy: str) -> InvalidRequest:
    if strategy not in STRATEGIES:
        return unknown_strategy(strategy)
    return InvalidRequest(
        f"{strategy} has to be trained first. Run train, or use the default strategy."
    )
