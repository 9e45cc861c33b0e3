"""Follow any database by asking for the rows whose cursor has moved.

A cursor's value is taken before its transaction commits, so rows can appear behind the greatest
value seen. A pass therefore reads from where the cursor stood `overlap` seconds before the previous
pass. What commits later still is found by reconciling, as deletions are.
"""

import time
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID

from dotori.model.errors import InvalidRequest
from dotori.store.syncs import SyncState
from dotori.sync.mirror import Mirror

_CURSOR_TYPES: dict[type, Callable[[str], Any]] = {
    type(None): lambda _: None,
    str: str,
    int: int,
    float: float,
    Decimal: Decimal,
    datetime: datetime.fromisoformat,
    date: date.fromisoformat,
    UUID: UUID,
    bytes: bytes.fromhex,
}
_PARSERS = {kind.__name__: parse for kind, parse in _CURSOR_TYPES.items()}


def poll(mirror: Mirror, state: SyncState, overlap: float, reconcile: bool) -> None:
    rows = mirror.rows
    if not rows.columns.cursor:
        mirror.copy_all()
        return
    settled_before = time.time() - overlap
    mark = _written(rows.greatest_cursor())
    seen_at = time.time()
    if not state.marks:
        mirror.copy_all()
    else:
        since, floor = state.marks[0]
        # A table that was filled at one stroke is all ties, which no quiet pass should read again.
        is_quiet = mark == floor and since < (state.synced_at or 0) - overlap
        mirror.write(rows.since(_parsed(floor), inclusive=reconcile or not is_quiet))
        if reconcile:
            mirror.reconcile()
    if not state.marks or mark != state.marks[-1][1]:
        state.marks.append((seen_at, mark))
    while len(state.marks) > 1 and state.marks[1][0] < settled_before:
        del state.marks[0]


def _written(cursor: Any) -> str:
    if type(cursor) not in _CURSOR_TYPES:
        raise InvalidRequest(
            f"A cursor is a time, a number or text, and this one is a {type(cursor).__name__}. "
            "Name another column with --cursor."
        )
    return f"{type(cursor).__name__} {cursor.hex() if isinstance(cursor, bytes) else cursor}"


def _parsed(mark: str) -> Any:
    kind, _, value = mark.partition(" ")
    return _PARSERS[kind](value)
