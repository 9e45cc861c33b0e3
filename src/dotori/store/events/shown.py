"""An entry of the request log, and its row."""

import logging
import secrets
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import orjson
from xxhash import xxh3_64_intdigest

from dotori.model.requests import SearchRequest
from dotori.store.events.schema import LOTS

log = logging.getLogger("dotori")


class Shown(NamedTuple):
    """One request and its hits. Events join to it by `id`, which they give as `request_id`."""

    id: str
    timestamp: float
    user: str | None
    kind: str
    """Which operation it was, such as `search` or `recommend`."""
    query: str | None
    strategy: str
    offset: int
    trial: str | None
    """The item in the slot for new items."""
    items: Sequence[str]
    details: dict[str, Any]
    """Whatever else learning from it takes, such as its context and the bandit's probabilities."""
    visitor: str | None = None
    simulated: bool = False
    features: bytes | Callable[[], bytes | None] | None = None
    """What the ranker knew of each item. A function is called later, on the log's thread."""


def draw(by: SearchRequest | Shown) -> int:
    """A person's 64 random bits. The high ones pick who is logged, and the low ones their lot."""
    person = by.user or by.visitor
    return xxh3_64_intdigest(person.encode(errors="replace")) if person else secrets.randbits(64)


def row_of(shown: Shown) -> tuple[object, ...] | None:
    """None if its text is not valid Unicode, which must not cost the others their place."""
    try:
        orjson.dumps([shown.user, shown.visitor, shown.query])
        texts = orjson.dumps(shown.items).decode(), orjson.dumps(shown.details).decode()
    except orjson.JSONEncodeError:
        return None
    lot = draw(shown) % LOTS
    return *shown[:-5], *texts, shown.visitor, int(shown.simulated), _features(shown), lot


def _features(shown: Shown) -> bytes | None:
    try:
        return shown.features() if callable(shown.features) else shown.features
    except Exception as error:
        # Such as a damaged index file, which must not cost the other requests their place.
        log.warning("A request is logged without its features: %s", error)
        return None
