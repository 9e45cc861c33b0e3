"""Pack and unpack the lengths of fields."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.index.postings.layout import DENSE, LENGTH_COLUMN, MAX_LENGTH, Lengths

# Documents with thousands of different keys must not cost rows times fields.
_SPARSE_BELOW = 1 / 16


class FieldLengths(NamedTuple):
    """The rows that have a field, ascending, and its words in each."""

    rows: NDArray[np.int64]
    words: NDArray[np.int64]


def pack_lengths(fields: Sequence[FieldLengths], row_count: int) -> Lengths:
    """The last of `fields` is for whole documents. It is always dense, as any row may ask."""
    columns: list[tuple[int, int, int]] = []
    values: list[NDArray[np.uint16]] = []
    sparse_rows = [np.empty(0, np.uint32)]
    start = rows_start = 0
    for rows, words in fields:
        clipped = words.clip(max=MAX_LENGTH).astype(np.uint16)
        if len(rows) < _SPARSE_BELOW * row_count and len(columns) < len(fields) - 1:
            columns.append((start, len(rows), rows_start))
            values.append(clipped)
            sparse_rows.append(rows.astype(np.uint32))
            rows_start += len(rows)
        else:
            columns.append((start, row_count, DENSE))
            values.append(np.zeros(row_count, np.uint16))
            values[-1][rows] = clipped
        start += len(values[-1])
    return Lengths(
        np.array(columns, LENGTH_COLUMN), np.concatenate(values), np.concatenate(sparse_rows)
    )


def unpack_lengths(lengths: Lengths, column: int) -> FieldLengths:
    start, count, rows_start = lengths.columns[column].tolist()
    values = lengths.values[start : start + count].astype(np.int64)
    if rows_start == DENSE:
        rows = np.flatnonzero(values)
        return FieldLengths(rows, values[rows])
    return FieldLengths(lengths.rows[rows_start : rows_start + count].astype(np.int64), values)


def lengths_at(lengths: Lengths, column: int, rows: NDArray[np.int64]) -> NDArray[np.uint16]:
    """The lengths of those of the rows that have the field."""
    start, count, rows_start = lengths.columns[column].tolist()
    values = lengths.values[start : start + count]
    if rows_start == DENSE:
        found = values[rows]
        return found[found > 0]
    return values[np.isin(lengths.rows[rows_start : rows_start + count], rows)]
