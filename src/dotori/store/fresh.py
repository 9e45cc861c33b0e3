"""Keep newly added documents in memory, so that the index need not read them back from disk."""

import threading
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import orjson

from dotori.model.documents import Body
from dotori.model.protocols import Changes

MAX_BYTES = 64 * 2**20


class Ends(NamedTuple):
    """The store's greatest sequence number and key."""

    sequence: int
    key: int

    @property
    def lead(self) -> int:
        """A new document raises both by one, and any other change only the sequence number."""
        return self.sequence - self.key


class _Batch(NamedTuple):
    before: Ends
    bodies: Sequence[Body]
    size: int


class FreshDocuments:
    """A batch is given out once, and only if no process has replaced or deleted anything since."""

    def __init__(self) -> None:
        self._batches: list[_Batch] = []
        self._lock = threading.Lock()

    def keep(self, before: Ends, bodies: Sequence[Body]) -> None:
        """Of documents that were all new, and are committed."""
        batch = _Batch(before, bodies, sum(map(len, bodies)))
        with self._lock:
            if batch.size + sum(kept.size for kept in self._batches) <= MAX_BYTES:
                self._batches = sorted([*self._batches, batch], key=lambda kept: kept.before)

    def gap(self, after: int) -> int | None:
        """How many sequence numbers come before the next batch, if there is one."""
        with self._lock:
            starts = (batch.before.sequence - after for batch in self._batches)
            return next((start for start in starts if start > 0), None)

    def take(self, after: int, now: Ends, documents: int, size: int) -> Changes | None:
        """The changes after a sequence number, up to a count and a size, if they are here."""
        with self._lock:
            useful = (b for b in self._batches if b.before.sequence >= after)
            self._batches = [batch for batch in useful if batch.before.lead == now.lead]
            if not self._batches or self._batches[0].before.sequence > after:
                return None
            (_, key), bodies, total = self._batches.pop(0)
            ends = list(accumulate(map(len, bodies[:documents])))
            count = max(bisect_right(ends, size), 1)
            if rest := bodies[count:]:
                before = Ends(after + count, key + count)
                self._batches.insert(0, _Batch(before, rest, total - ends[count - 1]))
        keys, sequences = (list(range(last + 1, last + 1 + count)) for last in (key, after))
        return Changes(keys, sequences, orjson.loads(b"[%b]" % b",".join(bodies[:count])))
