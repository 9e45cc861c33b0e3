"""Totals, facets and histograms. They count documents or, with `group_by`, groups."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, as_mask, as_rows
from dotori.index.columns.column import MISSING, Column
from dotori.index.segments.segment import Segment
from dotori.model.documents import Scalar
from dotori.model.values import group_key

Matched = Sequence[tuple[Segment, Bits]]
Bucketing = Callable[[Column, NDArray[np.int64]], NDArray[np.int64]]
"""Gives the bucket of each of some codes, or MISSING."""


def groups(matched: Matched, group_by: str) -> int:
    return _number_units(matched, group_by)[1]


def facet(matched: Matched, field: str, group_by: str | None) -> dict[Scalar, int]:
    buckets: dict[object, int] = {}
    values: list[Scalar] = []

    def by_value(column: Column, codes: NDArray[np.int64]) -> NDArray[np.int64]:
        found = []
        for value in map(column.values.__getitem__, codes.tolist()):
            found.append(bucket := buckets.setdefault(group_key(value), len(values)))
            if bucket == len(values):
                values.append(value)
            elif not isinstance(value, str):
                values[bucket] = value
        return np.array(found, np.int64)

    sizes = _count(matched, field, by_value, group_by).tolist()
    counts = Counter[Scalar]()
    for value, size in zip(values, sizes, strict=True):
        # A dict cannot hold both true and 1 as keys.
        collides = isinstance(value, bool) and value in buckets
        counts[str(value).lower() if collides else value] += size
    return dict(counts)


def histogram(
    matched: Matched, field: str, edges: Sequence[float], group_by: str | None
) -> list[int]:
    def by_range(column: Column, codes: NDArray[np.int64]) -> NDArray[np.int64]:
        numbers = column.numbers[codes]
        return np.where(np.isnan(numbers), MISSING, np.searchsorted(edges, numbers, "right"))

    counts: list[int] = _count(matched, field, by_range, group_by).tolist()
    return counts + [0] * (len(edges) + 1 - len(counts))


def _count(
    matched: Matched, field: str, bucketing: Bucketing, group_by: str | None
) -> NDArray[np.int64]:
    """How many documents or groups have a value in each bucket."""
    columns = [segment.column(field) for segment, _ in matched]
    # A document with two values in one bucket counts once there, and so does a group.
    repeats = group_by is not None or any(column and column.has_lists for column in columns)
    units = _number_units(matched, group_by)[0] if repeats else []
    found, weights = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    for place, (column, (_, rows)) in enumerate(zip(columns, matched, strict=True)):
        if column is None:
            continue
        kept = (
            as_rows(rows)
            if column.is_single_valued
            else as_mask(rows, column.row_count)[column.rows]
        )
        codes = column.codes[kept]
        sizes = np.bincount(codes)
        used = np.flatnonzero(sizes)
        buckets = bucketing(column, used)
        if repeats:
            buckets = buckets[np.searchsorted(used, codes)]
            found.append((buckets << 32 | units[place][column.rows[kept]])[buckets != MISSING])
        else:
            found.append(buckets[buckets != MISSING])
            weights.append(sizes[used][buckets != MISSING])
    if repeats:
        return np.bincount(np.unique(np.concatenate(found)) >> 32)
    return np.bincount(np.concatenate(found), np.concatenate(weights)).astype(np.int64)


def _number_units(matched: Matched, group_by: str | None) -> tuple[list[NDArray[np.int64]], int]:
    """Number the matching rows so that a group shares a number. Also counts the numbers."""
    groups: dict[object, int] = {}
    numbered = []
    masks = [as_mask(rows, segment.row_count) for segment, rows in matched]
    for (segment, _), mask in zip(matched, masks, strict=True):
        units = np.full(segment.row_count, MISSING)
        if group_by is not None and (column := segment.column(group_by)):
            codes = column.leading_codes(descending=False)
            grouped = mask & (codes != MISSING)
            used, places = np.unique(codes[grouped], return_inverse=True)
            keys = (group_key(column.values[code]) for code in used.tolist())
            units[grouped] = np.array([groups.setdefault(k, len(groups)) for k in keys])[places]
        numbered.append(units)
    taken = len(groups)
    for units, mask in zip(numbered, masks, strict=True):
        alone = np.flatnonzero(mask & (units == MISSING))
        units[alone] = taken + np.arange(len(alone))
        taken += len(alone)
    return numbered, taken
