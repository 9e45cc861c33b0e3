"""Check events here, where their places are known, and send the good ones."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from os import PathLike
from tempfile import TemporaryFile
from typing import Any

import orjson

from dotori.client.connection import Connection
from dotori.client.replies import typed
from dotori.client.writing import number_in, renumbered
from dotori.model.errors import InvalidRequest, Problem
from dotori.model.events import (
    MAX_LIVE_EVENTS,
    InvalidEvent,
    RejectedEvents,
    TrackReport,
    checked_event,
    count_skipped,
)
from dotori.model.given import is_frame, several
from dotori.model.protocols import OnProblem, Progress, handler_of

Checked = tuple[int, bytes]
"""An event's number, and its JSON."""


class Delivery:
    """One call of `track`."""

    def __init__(self, connection: Connection, on_problem: OnProblem | None) -> None:
        self._connection = connection
        self._on_problem = handler_of(on_problem)
        self._problems: list[Problem] = []
        self._report = TrackReport()
        self._place = "event {:,}".format

    def run(self, source: Any, options: dict[str, Any], progress: Progress) -> TrackReport:
        if isinstance(source, str | PathLike) or is_frame(source):
            from dotori.ingest.events.files import EventFile, TrackRequest

            file = EventFile(source, TrackRequest.of(options), progress)
            self._place = file.table.place  # type: ignore[assignment]
            self._send_log(self._checked(file.events(self._skip)))
            return replace(self._report, fields=file.roles, notes=file.table.notes)
        if options:
            raise InvalidRequest(f"Only a file of events takes options such as {min(options)}.")
        self._on_problem = self._on_problem or self._problems.append
        events = self._checked(enumerate(several(source, "events"), start=1))
        first: list[Checked] = []
        try:
            first += islice(events, MAX_LIVE_EVENTS + 1)
        finally:
            # What a failing source gave before it failed is kept.
            if len(first) > MAX_LIVE_EVENTS:
                self._send_log(chain(first, events))
            elif first:
                self._send_live(dict(first))
        if self._problems:
            accepted = self._report.tracked + self._report.duplicates
            raise RejectedEvents(sorted(self._problems, key=number_in), accepted)
        return self._report

    def _checked(self, numbered: Iterable[tuple[int, Any]]) -> Iterator[Checked]:
        for number, given in numbered:
            try:
                event = checked_event(given)
            except InvalidEvent as error:
                self._skip(error.cause, Problem(self._place(number), str(error)))
                continue
            fields = {name: value for name, value in event._asdict().items() if value is not None}
            if event.context:
                fields["context"] = orjson.Fragment(event.context)
            yield number, orjson.dumps(fields)

    def _send_live(self, events: dict[int, bytes]) -> None:
        try:
            reply = self._connection.call(
                "POST", "/events", [*map(orjson.Fragment, events.values())]
            )
        except RejectedEvents as rejected:
            refused = rejected.problems
        else:
            refused = self._count(reply)
        for problem in renumbered(refused, list(events)):
            self._skip(problem.reason.rstrip("."), problem)

    def _send_log(self, events: Iterable[Checked]) -> None:
        """In one request, since look-alikes are told from duplicates only within one."""
        with TemporaryFile() as log:
            try:
                log.writelines(event + b"\n" for _, event in events)
            finally:
                if log.tell():
                    log.seek(0)
                    self._count(self._connection.call("PUT", "/events/events.jsonl", content=log))

    def _count(self, reply: dict[str, Any]) -> list[Problem]:
        """Take the server's counts, and give what it refused."""
        counted, own = typed(TrackReport, reply), self._report
        self._report = replace(
            counted, skipped=own.skipped, problems=own.problems, fields={}, notes=[]
        )
        return counted.problems

    def _skip(self, cause: str, problem: Problem) -> None:
        count_skipped(self._report, cause, problem)
        if self._on_problem:
            self._on_problem(problem)
