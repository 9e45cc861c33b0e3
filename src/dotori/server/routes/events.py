"""Take events in, and export or erase all that is stored about a user."""

import time
from collections.abc import Iterator
from typing import Annotated, Any

from fastapi import Body, Request
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from dotori.collection import Collection
from dotori.collection.recommending import readable_ids
from dotori.ingest.events.files import TrackRequest
from dotori.model.errors import LimitExceeded, Problem
from dotori.model.events import InvalidEvent, RejectedEvents, checked_event
from dotori.model.values import SECONDS_PER_DAY
from dotori.server import errors, uploads
from dotori.server.access.caller import Caller
from dotori.server.access.guards import Manager, may
from dotori.server.bodies import FILE_BODY, check_file, spooled
from dotori.server.queries import from_query, query_parameters
from dotori.server.replies import JsonReply
from dotori.server.routing import new_router

MAX_PUBLIC_EVENTS = 100
MAX_PUBLIC_DRIFT_DAYS = 7
"""How far from now a public caller's timestamp may be."""

router = new_router("Events")

_EXAMPLE = [{"user": "u1", "item": "1", "type": "click"}]


class Tracked(BaseModel):
    tracked: int
    duplicates: int
    expired: int
    guests: int
    returns: int
    outside_catalogue: int
    problems: list[errors.Problem]


class Erased(BaseModel):
    events: int
    requests: int


@router.post("/events", response_model=Tracked)
async def track(
    caller: Annotated[Caller, may("events")],
    events: Annotated[list[Any] | dict[str, Any], Body(examples=[_EXAMPLE])],
) -> JsonReply:
    """Record events. A bad one costs only itself, and a retry counts nothing twice."""
    events = events if isinstance(events, list) else [events]
    refused = await run_in_threadpool(_vouch_for, caller, events) if caller.is_public else {}
    return JsonReply(await caller.write(_track, events, refused))


@router.put(
    "/events/{file_name}",
    response_model=dict[str, Any],
    openapi_extra=FILE_BODY | query_parameters(TrackRequest),
)
async def track_file(
    caller: Annotated[Caller, may("events")], file_name: str, request: Request
) -> JsonReply:
    """Record a log, such as an export of orders. Only a secret key may."""
    if caller.is_public:
        raise errors.Forbidden("Only a secret key may send a file of events.")
    check_file(request, file_name)
    options = from_query(TrackRequest, request).model_dump(exclude_unset=True)
    async with spooled(request, file_name) as path:
        return JsonReply(await caller.write(uploads.track_file, path, options))


@router.get("/users/{user:text}", response_model=dict[str, Any])
def export_user(caller: Manager, user: str) -> JsonReply:
    """A user's events, and the requests that were logged for them."""
    return JsonReply(caller.collection.export_user(user))


@router.delete("/users/{user:text}")
async def erase_user(caller: Manager, user: str) -> Erased:
    """Remove a user's events and requests for good."""
    return Erased(**await caller.write(Collection.erase_user, user))


def _vouch_for(caller: Caller, events: list[Any]) -> dict[int, str]:
    """Make a public caller's events its own user's, and say by number which it may not send."""
    if len(events) > MAX_PUBLIC_EVENTS:
        raise LimitExceeded(
            f"Without a secret key, send {MAX_PUBLIC_EVENTS} events at most at once."
        )
    items, refused = {}, {}
    for number, given in enumerate(events, start=1):
        try:
            event = checked_event(given)
        except InvalidEvent as error:
            refused[number] = str(error)
            continue
        given["user"], items[number] = caller.acting_for(event.user), event.item
        if event.basket is not None:
            # Else a guessed order number would add to that order, and bought-together reveal it.
            given["basket"] = f"public/{caller.user or ''}/{event.basket}"
        drift = 0 if event.timestamp is None else abs(event.timestamp - time.time())
        if drift > MAX_PUBLIC_DRIFT_DAYS * SECONDS_PER_DAY:
            refused[number] = f"the timestamp is over {MAX_PUBLIC_DRIFT_DAYS} days from now."
    readable = readable_ids(caller.view, list(items.values()))
    unknown = (number for number, item in items.items() if item not in readable)
    return refused | dict.fromkeys(unknown, "no document has the item's id.")


def _track(collection: Collection, events: list[Any], refused: dict[int, str]) -> Tracked:
    problems: list[Problem] = []
    number = 0

    def allowed() -> Iterator[Any]:
        nonlocal number
        for number, event in enumerate(events, start=1):
            if number in refused:
                note(Problem("", refused[number]))
            else:
                yield event

    def note(problem: Problem) -> None:
        problems.append(problem._replace(place=f"event {number:,}"))

    report = collection.track(allowed(), on_problem=note)
    if problems and len(problems) == len(events):
        raise RejectedEvents(problems, accepted=0)
    described = [errors.Problem(**problem._asdict()) for problem in problems]
    return Tracked.model_validate(report.to_dict() | {"problems": described})
