"""Collect a field's values, and encode them as a column."""

import unicodedata
from collections.abc import Sequence
from itertools import count

import numpy as np
import orjson
from numpy.typing import NDArray

from dotori.index.columns.column import ColumnArrays
from dotori.model.documents import Scalar
from dotori.model.values import LARGEST_EXACT


def as_stored(value: Scalar) -> Scalar:
    """The form in which a column holds a value, and in which a filter must ask for it."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value)
    return str(value) if isinstance(value, int) and abs(value) >= LARGEST_EXACT else value


def _distinct(values: Sequence[Scalar]) -> tuple[Sequence[Scalar], NDArray[np.intp]]:
    """Some values, with the place among them of each one given."""
    kinds = set(map(type, values))
    # A dict would take true for 1, and a huge integer for the float that equals it.
    if len(kinds - {str}) > 1:
        return values, np.arange(len(values))
    place_of = dict(zip(dict.fromkeys(values), count()))
    return list(place_of), np.fromiter(map(place_of.__getitem__, values), np.intp, len(values))


class ColumnBuilder:
    def __init__(self) -> None:
        self._rows: list[NDArray[np.int64]] = []
        self._places: list[NDArray[np.intp]] = []
        self._values: list[Scalar] = []
        """The distinct ones of each addition, which `_places` point to."""

    def add(self, rows: NDArray[np.int64], values: Sequence[Scalar]) -> None:
        """Add values with their rows, which must not descend."""
        distinct, places = _distinct(values)
        self._rows.append(rows)
        self._places.append(places + len(self._values))
        self._values += distinct

    def finish(self, row_count: int) -> ColumnArrays:
        rows = np.concatenate([np.empty(0, np.int64), *self._rows])
        distinct, places = _distinct(self._values)
        values = list(map(as_stored, distinct))
        is_label = np.array([isinstance(value, str | bool) for value in values], np.bool_)
        boxed = np.array(values, object)
        labels = boxed[is_label].tolist()

        codes = np.empty(len(values), np.int64)
        numbers, codes[~is_label] = np.unique(boxed[~is_label].astype(float), return_inverse=True)
        code_of = dict(zip(dict.fromkeys(labels), count(len(numbers))))
        codes[is_label] = list(map(code_of.__getitem__, labels))
        codes = codes[places][np.concatenate([np.empty(0, np.intp), *self._places])]

        if np.any(rows[1:] == rows[:-1]):
            rows, codes = np.divmod(np.unique(rows * 2**32 + codes), 2**32)
        one_each = np.array_equal(rows, np.arange(row_count))
        return ColumnArrays(
            rows=rows[: 0 if one_each else None].astype(np.uint32),
            codes=codes.astype(np.min_scalar_type(len(numbers) + len(code_of))),
            numbers=numbers,
            labels=np.frombuffer(orjson.dumps(list(code_of)), np.uint8),
        )
