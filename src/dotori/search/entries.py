"""What the log keeps of a search."""

import time
from collections.abc import Callable
from typing import Any

from dotori.model.requests import SearchRequest
from dotori.results import Results
from dotori.store.events import Shown

FILTER_CHARACTERS = 500
"""A filter may list thousands of ids. Its start is enough to know it by."""


def entry(
    request: SearchRequest,
    results: Results,
    started: float,
    details: dict[str, Any],
    features: bytes | Callable[[], bytes | None] | None = None,
) -> Shown:
    """`started` is a reading of `time.perf_counter`."""
    details["milliseconds"] = round(1_000 * (time.perf_counter() - started), 3)
    unusual = {
        "filter": request.filter and request.filter[:FILTER_CHARACTERS],
        "sort": [list(field) for field in request.sort],
        "passages": request.passages,
        "corrected": results.corrected,
        "dropped": results.dropped,
    }
    details.update((name, value) for name, value in unusual.items() if value)
    return Shown(
        id=results.request_id,
        timestamp=request.simulated_at or time.time(),
        user=request.user,
        kind="counting" if not request.limit else "typing" if request.prefix else "search",
        query=request.query,
        strategy=request.strategy,
        offset=request.offset,
        trial=None,
        items=[hit.id for hit in results.hits],
        details=details,
        visitor=request.visitor,
        simulated=request.simulated_at is not None,
        features=features,
    )
