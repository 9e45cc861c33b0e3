"""Tell an event that comes again from another that only looks the same."""

from collections.abc import Sequence

import numpy as np
import orjson
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from dotori.model.events import Event


class Fingerprints:
    """Numbers the look-alikes of one call or file, so the same input gives the same fingerprints.

    An order may list an item twice, and two guests may do the same thing in the same second. But
    one user at one moment, outside any order, does a thing once.
    """

    def __init__(self) -> None:
        self._seen = np.empty(0, np.uint64)
        """The sorted digests of the events so far that may have look-alikes."""

    def of(self, events: Sequence[Event]) -> NDArray[np.int64]:
        digests = np.array([_digest(event) for event in events], np.uint64)
        alike = np.flatnonzero([_may_recur(event) for event in events])
        alike = alike[np.argsort(digests[alike], kind="stable")]
        ordered = digests[alike]
        places = np.searchsorted(self._seen, ordered)
        in_earlier_batches = np.searchsorted(self._seen, ordered, "right") - places
        in_this_batch = np.arange(len(ordered)) - np.searchsorted(ordered, ordered)
        self._seen = np.insert(self._seen, places, ordered)
        digests[alike] += (in_earlier_batches + in_this_batch).astype(np.uint64)
        return digests.view(np.int64)


def _digest(event: Event) -> int:
    """Stored events have these, so the recipe must never change."""
    item, _, type, timestamp, rating, quantity, value, duration, basket, _, request_id, id = event
    if id is not None:
        return xxh3_64_intdigest(orjson.dumps((item, type, id)))
    # With a timestamp, a log that is loaded again with other context columns is still the same.
    context = event.context if timestamp is None else None
    facts = item, type, timestamp, rating, quantity, value, duration, basket, context, request_id
    return xxh3_64_intdigest(orjson.dumps(facts))


def _may_recur(event: Event) -> bool:
    if event.id is not None:
        return False
    return event.user is None or event.timestamp is None or event.basket is not None
