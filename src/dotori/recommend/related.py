"""The sources of the lists that go with an item. They end where the evidence does."""

from collections.abc import Callable, Iterator

from dotori.model.errors import InvalidRequest
from dotori.model.scope import Visible
from dotori.recommend.knowledge import Knowledge
from dotori.recommend.sources import Source, Why, fused, in_turn, only, reworded
from dotori.recommend.trained import recommended_by, similar_by
from dotori.recommenders import History, Visit


def similar_to(known: Knowledge, key: int, alike: Callable[[int], Source]) -> Source:
    def sources() -> Iterator[Source]:
        funnel = known.funnel
        if funnel is None or key >= funnel.size:
            # Content leads, since a few shared users say little.
            yield fused([(alike(key), 1), (known.activity.liked_with(key), 0.5)])
            return
        if known.catalogue.size > funnel.size:
            yield fused([(similar_by(funnel, key), 1), (only(alike(key), known.unlearned), 1)])
        yield similar_by(funnel, key)
        yield alike(key)

    return in_turn(sources)


def looking_like(known: Knowledge, key: int, visible: Visible) -> Source:
    if source := known.nearest(key, "image", visible):
        return source
    raise InvalidRequest(
        "There are no image vectors. Name their field in embed's image_vector_field."
    )


def bought_with(known: Knowledge, keys: list[int]) -> Source:
    def sources() -> Iterator[Source]:
        if known.funnel and "together" in known.funnel:
            learned = recommended_by(known.funnel, Visit(History.of(keys)), "together")
            yield reworded(learned, lambda _, why: Why("together", why.item or keys[0]))
        yield fused([(known.activity.in_baskets_with(key), 1) for key in keys])
        yield fused([(known.activity.liked_with(key), 1) for key in keys])

    return in_turn(sources)
