"""Choose the segments to merge."""

from collections.abc import Sequence

from dotori.index.segments.draft import MAX_FIELDS, MAX_OCCURRENCES, MAX_ROWS, MAX_TERMS
from dotori.index.segments.live import LiveSegment

SMALL = 1 / 8
MIDDLING = 1 / 2
"""Of a full segment. Any two of these fit in one."""
MAX_OF_A_SIZE = 3
MERGE_RATIO = 24
MAX_DELETED_SHARE = 0.15


def choose_merge(segments: Sequence[LiveSegment]) -> list[LiveSegment]:
    """The smallest segments if there are too many, or one with many deletions, or else none.

    A search pays for each segment, however small, so their number is capped. A merge takes in the
    next larger segment unless that dwarfs it, so a large one is seldom rewritten.
    """
    ranked = sorted(((_fullness([part]), part) for part in segments), key=lambda p: p[1].size)
    # Were they counted together, a few middling ones would make every single write a merge.
    small = [part for fullness, part in ranked if fullness <= SMALL]
    middling = [part for fullness, part in ranked if SMALL < fullness <= MIDDLING]
    for group in (small, middling):
        if len(group) > MAX_OF_A_SIZE:
            return _smallest(group)
    for worn in segments:
        if worn.size < (1 - MAX_DELETED_SHARE) * worn.segment.row_count:
            # What replaced its rows is in the smaller ones, so the whole shrinks back to one.
            chosen = [worn]
            for part in small:
                if part.size < worn.size and _fullness([*chosen, part]) <= 1:
                    chosen.append(part)
            return chosen
    return []


def _smallest(ascending: Sequence[LiveSegment]) -> list[LiveSegment]:
    chosen = list(ascending[:2])
    for part in ascending[2:]:
        if part.size > MERGE_RATIO * sum(p.size for p in chosen):
            break
        if _fullness([*chosen, part]) <= 1:
            chosen.append(part)
    return chosen


def _fullness(parts: Sequence[LiveSegment]) -> float:
    """How much of one segment they would fill, by the nearest of its limits."""
    return max(
        sum(part.size for part in parts) / MAX_ROWS,
        sum(part.segment.occurrence_count for part in parts) / MAX_OCCURRENCES,
        sum(len(part.segment.fields) for part in parts) / MAX_FIELDS,
        sum(part.segment.term_count for part in parts) / MAX_TERMS,
    )
