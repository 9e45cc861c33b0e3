"""The methods of a collection, and of a view, that take events and give recommendations."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from dotori.learn import RANKER, RECOMMENDER, LiveModels
from dotori.model.documents import as_id
from dotori.model.errors import InvalidRequest
from dotori.model.events import TrackReport
from dotori.model.options import Options
from dotori.model.protocols import OnProblem, Progress, Store, handler_of
from dotori.model.recommending import (
    BoughtTogetherRequest,
    BuyAgainRequest,
    RatingsRequest,
    RecommendRequest,
    SimilarRequest,
)
from dotori.model.scope import Scope
from dotori.ranking.learned.tables import decoded
from dotori.results import Results, flag_partial
from dotori.store.events import EventStore, RequestLog, Shown

if TYPE_CHECKING:
    from dotori.collection.parts import Parts
    from dotori.ingest.events import Tracker
    from dotori.recommend import Recommender

Reply = TypeVar("Reply")


class Behaviour:
    """The parts that deal with what people do. Each is made when it is first needed."""

    def __init__(self, folder: Path, store: Store, progress: Progress) -> None:
        self.events = EventStore(folder, store.keys_of)
        self.requests = RequestLog(self.events)
        self.funnel = LiveModels(folder, RECOMMENDER).current
        self.ranker = LiveModels(folder, RANKER).current
        self._store = store
        self._progress = progress
        self._recommender: Recommender | None = None

    @cached_property
    def tracker(self) -> "Tracker":
        from dotori.ingest.events import Tracker

        return Tracker(self.events, self._store, self._progress)

    def recommender(self, parts: "Parts") -> "Recommender":
        if self._recommender is None:
            from dotori.recommend import Recommender, Suppliers

            suppliers = Suppliers(self.funnel, parts.vectors.snapshot)
            self._recommender = Recommender(self._store, self.events, self.requests, suppliers)
        return self._recommender

    def close(self) -> None:
        self._recommender = None
        self.requests.flush()
        self.events.close()


class Tracking:
    if TYPE_CHECKING:

        @property
        def _parts(self) -> "Parts": ...

    def track(
        self,
        events: Iterable[Mapping[str, Any]] | str | PathLike[str],
        *,
        on_problem: OnProblem | None = None,
        **options: Any,
    ) -> TrackReport:
        """Record events, or a file of them. On return they are durable. See docs/events.md."""
        behaviour, index = self._parts.behaviour, self._parts.text_index
        behaviour.tracker.note_catalogue(index.healing(index.snapshot))
        return behaviour.tracker.track(events, handler_of(on_problem), **options)

    def events(self, user: str | int | None = None) -> Iterator[dict[str, Any]]:
        """All events, or one user's, in the order that they came."""
        return self._parts.behaviour.events.export(None if user is None else as_id(user))

    def export_user(self, user: str | int) -> dict[str, Any]:
        """All that is stored about a user: their events, and what they were shown."""
        shown = self._parts.behaviour.requests.read(as_id(user))
        requests = [each._asdict() | {"features": _features_by_item(each)} for each in shown]
        return {"user": as_id(user), "events": list(self.events(user)), "requests": requests}

    def erase_user(self, user: str | int) -> dict[str, int]:
        """Remove all that is stored about a user, and count the events and the requests."""
        self._parts.behaviour.requests.flush()
        events, requests = self._parts.behaviour.events.erase(as_id(user))
        return {"events": events, "requests": requests}


class Recommending:
    """See docs/recommending.md for the options."""

    if TYPE_CHECKING:

        def _scoped(self) -> tuple["Parts", Scope]: ...

    def recommend(self, user: str | int | None = None, **options: Any) -> Results:
        """Items for a user, for an anonymous `history`, or for a stranger."""
        request = RecommendRequest.of({"user": user, **options})
        parts, scope = self._scoped()
        index, recommender = parts.text_index, parts.behaviour.recommender(parts)

        def answer() -> Results:
            snapshot = index.snapshot()
            tested = parts.arms.answer(parts, "recommend", snapshot, request, scope)
            return tested or recommender.recommend(snapshot, request, scope)

        return index.healing(answer, flag_partial)

    def similar(self, id: str | int, **options: Any) -> Results:
        """Items like this one, by their content and by who chose them."""
        request = SimilarRequest.of({"id": id, **options})
        return self._ask(lambda recommender: recommender.similar, request)

    def bought_together(self, id: str | int | Iterable[str | int], **options: Any) -> Results:
        """Items that share baskets with this one, or with those of a cart."""
        request = BoughtTogetherRequest.of({"id": id, **options})
        return self._ask(lambda recommender: recommender.bought_together, request)

    def buy_again(self, user: str | int, **options: Any) -> Results:
        """What a user has bought and kept, with the most often bought first."""
        request = BuyAgainRequest.of({"user": user, **options})
        return self._ask(lambda recommender: recommender.buy_again, request)

    def recommend_all(self, **options: Any) -> Iterator[tuple[str, Results]]:
        """Each user's id and recommendations. They are not logged as shown."""
        if "user" in options:
            raise InvalidRequest("recommend_all is for every user. For one, call recommend.")
        request = RecommendRequest.of(options | {"log": False})
        users = self._scoped()[0].behaviour.events.users().values()
        asked = ((user, request.model_copy(update={"user": user})) for user in users)
        return ((user, self._ask(lambda each: each.recommend, own)) for user, own in asked)

    def predict_ratings(
        self, user: str | int, ids: Iterable[str | int], **options: Any
    ) -> dict[str, float | None]:
        """The rating that a user would give each item, or None where the model cannot tell."""
        request = RatingsRequest.of({"user": user, "ids": ids, **options})
        return self._ask(lambda recommender: recommender.predict_ratings, request)

    def _ask(
        self, choose: Callable[["Recommender"], Callable[..., Reply]], request: Options
    ) -> Reply:
        parts, scope = self._scoped()
        index, answer = parts.text_index, choose(parts.behaviour.recommender(parts))
        return index.healing(lambda: answer(index.snapshot(), request, scope))


def readable_ids(reader: Recommending, ids: Sequence[str]) -> set[str]:
    """Those of some ids whose documents a view may see."""
    parts, scope = reader._scoped()
    index, recommender = parts.text_index, parts.behaviour.recommender(parts)
    catalogue = recommender.knowledge(index.healing(index.snapshot)).catalogue
    return set(catalogue.keys_of(ids, scope.filter))


def _features_by_item(shown: Shown) -> dict[str, dict[str, float]]:
    if not (isinstance(shown.features, bytes) and (logged := decoded(shown.features))):
        return {}
    features, places = logged
    return {
        shown.items[place]: {name: float(values[column]) for name, values in features.items()}
        for column, place in enumerate(places)
    }
