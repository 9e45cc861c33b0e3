"""Events: what people did with items."""

import math
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any, Literal, NamedTuple, get_args

import orjson

from dotori.model.documents import as_id
from dotori.model.errors import (
    DotoriError,
    InvalidDocument,
    Problem,
    RejectedDocuments,
    did_you_mean,
    way_out,
)
from dotori.model.sizes import room_after
from dotori.model.values import SECONDS_PER_DAY, as_time

EventType = Literal["view", "click", "cart", "purchase", "rate", "dislike", "return"]
TYPES: tuple[EventType, ...] = get_args(EventType)
"""A type is stored as its place here, so new ones go at the end."""
VIEW, CLICK, CART, PURCHASE, RATE, DISLIKE, RETURN = range(len(TYPES))

MAX_LIVE_EVENTS = 1_000
"""A call with more is a log: its events did not all happen just now."""
EXAMPLES_PER_CAUSE = 5
MAX_CONTEXT_BYTES = 2_048
MAX_NUMBER = 1e15
MAX_SECONDS_AHEAD = 366 * SECONDS_PER_DAY

_LATEST_IN_SECONDS = 1e11
"""The year 5138. A greater number counts milliseconds, or something finer."""


class InvalidEvent(DotoriError):
    """`cause` is the same for all events with this kind of fault, so that they can be counted."""

    code = "invalid_event"

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause, detail)
        self.cause = cause
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.cause}. {self.detail}".strip()


class RejectedEvents(RejectedDocuments):
    """Some events of a call were bad. The others were stored."""

    code = InvalidEvent.code


class Event(NamedTuple):
    """A checked event. One with no user is a guest's."""

    item: str
    user: str | None
    type: EventType
    timestamp: float | None
    rating: float | None
    quantity: float | None
    value: float | None
    duration: float | None
    basket: str | None
    context: str | None
    """A JSON object, with its names in order."""
    request_id: str | None
    id: str | None


_FIELDS = frozenset(Event._fields)


@dataclass
class TrackReport:
    """What came of some events. `skipped` counts by cause, and `problems` has examples."""

    tracked: int = 0
    duplicates: int = 0
    expired: int = 0
    guests: int = 0
    returns: int = 0
    outside_catalogue: int = 0
    """Events for items that are no document now. They are kept, and count once it is added."""
    skipped: dict[str, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    fields: dict[str, str] = field(default_factory=dict)
    """For a file, the column that took each role."""
    notes: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return asdict(self) | {"problems": [problem._asdict() for problem in self.problems]}


def count_skipped(report: TrackReport, cause: str, problem: Problem) -> None:
    report.skipped[cause] = report.skipped.get(cause, 0) + 1
    if report.skipped[cause] <= EXAMPLES_PER_CAUSE:
        report.problems.append(problem)


def checked_event(given: Any) -> Event:
    if not isinstance(given, dict | Mapping):
        raise InvalidEvent("an event is a JSON object", f"This is a {type(given).__name__}.")
    if not _FIELDS.issuperset(given):
        name = next(str(name) for name in given if name not in _FIELDS)
        hint = did_you_mean(name, _FIELDS) or f" Known: {', '.join(Event._fields)}."
        raise InvalidEvent("a field is unknown", f'It is "{name:.60}".{hint}')
    get = given.get
    if (item := _id("item", get("item"))) is None:
        raise InvalidEvent("the item is missing", 'Give a document\'s id as "item".')
    rating, quantity = _number("rating", get("rating")), _number("quantity", get("quantity"))
    return Event(
        item,
        _id("user", get("user")),
        _type(get("type"), rating, quantity),
        _timestamp(get("timestamp")),
        rating,
        quantity and abs(quantity),
        _number("value", get("value")),
        _number("duration", get("duration")),
        _id("basket", get("basket")),
        _context(get("context")),
        _id("request_id", get("request_id")),
        _id("id", get("id")),
    )


def _is_missing(value: Any) -> bool:
    """A data frame has NaN or NaT where a value is missing, and neither equals itself."""
    if isinstance(value, str):
        return not value
    return value is None or (isinstance(value, float | date) and value != value)


def _id(name: str, value: Any) -> str | None:
    if type(value) is int:
        return str(value)
    if value is None or _is_missing(value):
        return None
    try:
        return as_id(value)
    except InvalidDocument as error:
        raise InvalidEvent(f"the {name} is not an id", f"Here, {error}") from None


def _number(name: str, value: Any) -> float | None:
    if value is None or _is_missing(value):
        return None
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        raise InvalidEvent(f"the {name} is not a number", f"It is {value!r:.60}.") from None
    if abs(number) > MAX_NUMBER:
        raise InvalidEvent(f"the {name} is too large", f"It is {number:g}.")
    return None if math.isnan(number) else number


def _type(given: Any, rating: float | None, quantity: float | None) -> EventType:
    if _is_missing(given):
        given = "purchase" if rating is None else "rate"
    if not isinstance(given, str) or given not in TYPES:
        hint = way_out(str(given), TYPES)
        raise InvalidEvent("the type is unknown", f"It is {given!r:.60}.{hint}")
    if given == "rate" and rating is None:
        raise InvalidEvent("the rating is missing", 'A "rate" event needs one.')
    if quantity == 0 and given == "purchase":
        raise InvalidEvent("the quantity is 0", "Nothing was bought.")
    return "return" if given == "purchase" and quantity and quantity < 0 else given


def _timestamp(value: Any) -> float | None:
    if _is_missing(value):
        return None
    seconds = as_time(value.isoformat() if isinstance(value, date) else value)
    if seconds is None and not isinstance(value, bool):
        with suppress(TypeError, ValueError, OverflowError):
            seconds = float(value)
            for _ in ("milli", "micro", "nano"):
                seconds /= 1_000 if seconds > _LATEST_IN_SECONDS else 1
    if seconds is None or not seconds > -_LATEST_IN_SECONDS:
        hint = f"It is {value!r:.60}. Give Unix seconds or ISO 8601."
        raise InvalidEvent("the timestamp is not a time", hint)
    if seconds > time.time() + MAX_SECONDS_AHEAD:
        raise InvalidEvent("the timestamp is over a year ahead", f"It is {value!r:.60}.")
    return round(seconds * 1_000) / 1_000


def _context(value: Any) -> str | None:
    if value is None:
        return None
    example = 'Give one such as {"region": "Seoul"}.'
    if not isinstance(value, Mapping):
        raise InvalidEvent("the context is not a JSON object", example)
    too_large = f"the context is larger than {MAX_CONTEXT_BYTES:,} bytes"
    try:
        if room_after(value.values(), MAX_CONTEXT_BYTES) < 0:
            raise InvalidEvent(too_large)
        text = orjson.dumps(dict(value), option=orjson.OPT_SORT_KEYS | orjson.OPT_SERIALIZE_NUMPY)
    except (orjson.JSONEncodeError, RecursionError):
        raise InvalidEvent("the context is not a JSON object", example) from None
    if len(text) > MAX_CONTEXT_BYTES:
        raise InvalidEvent(too_large)
    return text.decode() if value else None
