"""Check events, and commit them to the store in batches."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any

from dotori.ingest.events.fingerprints import Fingerprints
from dotori.model.errors import InvalidRequest, Problem
from dotori.model.event_settings import EventSettings
from dotori.model.events import (
    MAX_LIVE_EVENTS,
    Event,
    InvalidEvent,
    RejectedEvents,
    TrackReport,
    checked_event,
    count_skipped,
)
from dotori.model.given import is_frame, several
from dotori.model.protocols import OnProblem, Progress, Store
from dotori.model.retrieval import Snapshot
from dotori.store.events import Batch, EventStore

BATCH_EVENTS = 200_000
EXPIRY_SECONDS = 3_600


class Tracker:
    def __init__(self, events: EventStore, store: Store, progress: Progress) -> None:
        self._events = events
        self._store = store
        self._progress = progress
        self._next_expiry = 0.0

    def track(self, source: Any, on_problem: OnProblem | None, **options: Any) -> TrackReport:
        """A bad event does not stop the others. With no `on_problem`, a list then raises."""
        settings = self._store.settings().events
        self._expire_now_and_then(settings)
        if isinstance(source, str | PathLike) or is_frame(source):
            from dotori.ingest.events.files import EventFile, TrackRequest

            file = EventFile(source, TrackRequest.of(options), self._progress)
            intake = _Intake(self._events, self._store, settings, on_problem, is_file=True)
            report = intake.run(file.events(intake.skip), file.table.place)
            report.fields, report.notes = file.roles, file.table.notes
            return report
        if options:
            raise InvalidRequest(f"Only a file of events takes options such as {min(options)}.")
        problems: list[Problem] = []
        intake = _Intake(self._events, self._store, settings, on_problem or problems.append)
        report = intake.run(enumerate(several(source, "events"), start=1), "event {:,}".format)
        if problems:
            raise RejectedEvents(problems, report.tracked + report.duplicates)
        return report

    def note_catalogue(self, snapshot: Snapshot) -> None:
        """Documents that are added after the first events are new items, and get a trial."""
        if len(snapshot) and self._events.established() is None:
            self._events.establish(int(snapshot.keys_passing(None)[-1]))

    def _expire_now_and_then(self, settings: EventSettings) -> None:
        if settings.keep_days and time.monotonic() >= self._next_expiry:
            self._next_expiry = time.monotonic() + EXPIRY_SECONDS
            self._events.expire(settings)


class _Intake:
    """The events of one call or file, on their way in."""

    def __init__(
        self,
        events: EventStore,
        store: Store,
        settings: EventSettings,
        on_problem: OnProblem | None,
        is_file: bool = False,
    ) -> None:
        self._events = events
        self._store = store
        self._oldest_kept = settings.oldest_kept()
        self._on_problem = on_problem
        self._is_log = is_file
        self._arrived = time.time()
        self._fingerprints = Fingerprints()
        self._report = TrackReport()

    def run(self, numbered: Iterable[tuple[int, Any]], place: Callable[[int], str]) -> TrackReport:
        batch: list[Event] = []
        try:
            for number, given in numbered:
                try:
                    event = checked_event(given)
                except InvalidEvent as error:
                    self.skip(error.cause, Problem(place(number), str(error)))
                    continue
                if event.timestamp is not None and event.timestamp < self._oldest_kept:
                    self._report.expired += 1
                    continue
                batch.append(event)
                if len(batch) >= BATCH_EVENTS:
                    full, batch = batch, []
                    self._commit(full)
        finally:
            # What a failing source gave before it failed is kept, whatever the batch size.
            if batch:
                self._commit(batch)
        return self._report

    def skip(self, cause: str, problem: Problem) -> None:
        count_skipped(self._report, cause, problem)
        if self._on_problem:
            self._on_problem(problem)

    def _commit(self, events: list[Event]) -> None:
        self._is_log = self._is_log or len(events) > MAX_LIVE_EVENTS
        batch = Batch(events, self._fingerprints.of(events), self._arrived, not self._is_log)
        added = self._events.add(batch)
        items = Counter(event.item for event in events)
        known = self._store.keys_of(list(items))
        report = self._report
        report.tracked += added
        report.duplicates += len(events) - added
        report.guests += sum(event.user is None for event in events)
        report.returns += sum(event.type == "return" for event in events)
        report.outside_catalogue += len(events) - sum(items[id] for id in known)
