"""Of the requests that a search box sends while someone types, keep those that were meant."""

from collections import deque
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from dotori.analysis.hangul import to_keys
from dotori.analysis.normal import fold
from dotori.store.events.searches import Row

PAUSE_SECONDS = 30
"""A query that stood for longer was meant, whatever followed it."""
HURRY_SECONDS = 1
"""Of a box that does not say `prefix`: nobody reads results and adds to the query so soon."""
MOST_TYPISTS = 50
"""Requests that name nobody are followed as one stream, of at most so many people at once."""


@dataclass(slots=True)
class _Draft:
    row: Row
    keys: str
    is_clicked: bool
    is_meant: bool = True

    def is_replaced_by(self, later: "_Draft") -> bool:
        if self.is_clicked:
            return False
        if self.row.kind != "typing":
            is_hurried = later.row.timestamp - self.row.timestamp < HURRY_SECONDS
            adds_a_key = later.keys[:-1] == self.keys
            return is_hurried and adds_a_key
        # Going back over half of a query is no correction of a slip, but another try.
        most = self.keys[: len(self.keys) // 2 + 1]
        return later.keys.startswith(most) and not self.is_erased_by(later)

    def is_erased_by(self, later: "_Draft") -> bool:
        is_shorter = len(later.keys) < len(self.keys) and self.keys.startswith(later.keys)
        return is_shorter and later.row.kind == "typing"


def without_keystrokes(rows: Iterable[Row], clicked: Container[str]) -> Iterator[Row]:
    """In the same order. A query stays if it was clicked, or if its typist stopped there."""
    waiting: deque[_Draft] = deque()
    standing: dict[str | None, list[_Draft]] = {}
    for row in rows:
        while waiting and waiting[0].row.timestamp < row.timestamp - PAUSE_SECONDS:
            if (oldest := waiting.popleft()).is_meant:
                yield oldest.row
        waiting.append(draft := _Draft(row, _keys(row.query), row.id in clicked))
        if not row.offset:
            typist = row.user or row.visitor
            standing[typist] = _after(standing.get(typist, []), draft)
    yield from (draft.row for draft in waiting if draft.is_meant)


def _after(standing: list[_Draft], draft: _Draft) -> list[_Draft]:
    """Judge a typist's queries by their next one, and give those that the one after may replace."""
    since = draft.row.timestamp - PAUSE_SECONDS
    recent = [each for each in standing[-MOST_TYPISTS:] if each.row.timestamp >= since]
    for earlier in recent:
        earlier.is_meant = not earlier.is_replaced_by(draft)
    if recent and not draft.is_clicked and all(earlier.is_meant for earlier in recent):
        draft.is_meant = not recent[-1].is_erased_by(draft)
    typed = [each for each in recent if each.is_meant and each.row.kind == "typing"]
    return [*typed, draft] if draft.is_meant else typed


@lru_cache(maxsize=10_000)
def _keys(query: str) -> str:
    """놑 is on the way to 노트, which only the keys that type them show."""
    return query.lower() if query.isascii() else to_keys(fold(query))
