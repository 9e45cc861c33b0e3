"""Choose the segments to merge."""

from collections.abc import Sequence

from dotori.index.segments.draft import MAX_FIELDS, MAX_OCCURRENCES, MAX_ROWS
from dotori.index.segments.live import LiveSegment

MAX_SMALL_SEGMENTS = 5
MERGE_RATIO = 6
MAX_DELETED_SHARE = 0.25


def choose_merge(segments: Sequence[LiveSegment]) -> list[LiveSegment]:
    """The smallest segments if there are too many, or one with many deletions, or else none.

    A search pays for each segment, however small, so their number is capped. A merge takes in the
    next larger segment unless that dwarfs it, so a large one is seldom rewritten.
    """
    # Any two of these fit in one.
    small = sorted((part for part in segments if _fullness([part]) <= 0.5), key=lambda p: p.size)
    if len(small) > MAX_SMALL_SEGMENTS:
        chosen = small[:2]
        for part in small[2:]:
            if part.size > MERGE_RATIO * sum(p.size for p in chosen):
                break
            if _fullness([*chosen, part]) <= 1:
                chosen.append(part)
        return chosen
    for part in segments:
        if part.size < (1 - MAX_DELETED_SHARE) * part.segment.row_count:
            return [part]
    return []


def _fullness(parts: Sequence[LiveSegment]) -> float:
    """How much of one segment they would fill, by the nearest of its limits."""
    return max(
        sum(part.size for part in parts) / MAX_ROWS,
        sum(part.segment.occurrence_count for part in parts) / MAX_OCCURRENCES,
        sum(len(part.segment.fields) for part in parts) / MAX_FIELDS,
    )
