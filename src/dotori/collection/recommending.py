"""The methods of a collection, and of a view, that take events and give recommendations."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dotori.model.documents import as_id
from dotori.model.events import TrackReport
from dotori.model.protocols import OnProblem, Progress, Store
from dotori.store.events import EventStore, RequestLog

if TYPE_CHECKING:
    from dotori.collection.parts import Parts
    from dotori.ingest.events import Tracker


class Behaviour:
    """The parts that deal with what people do. Each is made when it is first needed."""

    def __init__(self, folder: Path, store: Store, progress: Progress) -> None:
        self.events = EventStore(folder, store.keys_of)
        self.requests = RequestLog(self.events)
        self._folder = folder
        self._store = store
        self._progress = progress

    @cached_property
    def tracker(self) -> "Tracker":
        from dotori.ingest.events import Tracker

        return Tracker(self.events, self._store, self._progress)

    def close(self) -> None:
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
        behaviour, index = self._parts.behaviour, self._parts.embedded_index
        behaviour.tracker.note_catalogue(index.healing(index.snapshot))
        return behaviour.tracker.track(events, on_problem, **options)

    def events(self, user: str | int | None = None) -> Iterator[dict[str, Any]]:
        """All events, or one user's, in the order that they came."""
        return self._parts.behaviour.events.export(None if user is None else as_id(user))

    def export_user(self, user: str | int) -> dict[str, Any]:
        """All that is stored about a user: their events, and what they were shown."""
        requests = [shown._asdict() for shown in self._parts.behaviour.requests.read(as_id(user))]
        return {"user": as_id(user), "events": list(self.events(user)), "requests": requests}

    def erase_user(self, user: str | int) -> dict[str, int]:
        """Remove all that is stored about a user, and count the events and the requests."""
        self._parts.behaviour.requests.flush()
        events, requests = self._parts.behaviour.events.erase(as_id(user))
        return {"events": events, "requests": requests}


class Recommending:
    """Filled in with `recommend`, `similar`, `bought_together` and `buy_again`."""
