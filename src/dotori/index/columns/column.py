"""A dictionary-encoded column. Whatever is derived from it is computed on first use, and kept."""

from collections.abc import Callable
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from dotori.index.bitsets import Bits, from_mask, from_rows
from dotori.model.documents import Scalar
from dotori.model.values import as_number, as_time, in_sort_order, sort_key

MISSING = -1

# Comparing all the codes with one range is this many times as fast as looking each of them up.
_FEW_RANGES = 16


class ColumnArrays(NamedTuple):
    """Each (row, code) pair once, by row. Codes count through `numbers`, and then `labels`."""

    rows: NDArray[np.uint32]
    """Left empty when each row has exactly one value."""
    codes: NDArray[Any]
    numbers: NDArray[np.float64]
    """Ascending."""
    labels: NDArray[np.uint8]
    """A JSON array of the strings and booleans."""


class Column:
    def __init__(self, arrays: ColumnArrays, row_count: int) -> None:
        self.codes = arrays.codes
        self.row_count = row_count
        self.is_single_valued = len(arrays.rows) < len(arrays.codes)
        self._arrays = arrays
        self._ranks: dict[bool, NDArray[np.int64]] = {}
        self._leading_codes: dict[bool, NDArray[np.int64]] = {}

    @cached_property
    def rows(self) -> NDArray[np.int64]:
        if self.is_single_valued:
            return np.arange(self.row_count)
        return self._arrays.rows.astype(np.int64)

    @cached_property
    def has_lists(self) -> bool:
        """Whether any row has several values."""
        return bool(np.any(self._arrays.rows[1:] == self._arrays.rows[:-1]))

    @cached_property
    def labels(self) -> list[str | bool]:
        labels: list[str | bool] = orjson.loads(self._arrays.labels.data)
        return labels

    @cached_property
    def values(self) -> list[Scalar]:
        """The value of each code."""
        numbers = self._arrays.numbers.tolist()
        return [int(n) if n.is_integer() and abs(n) < 2**63 else n for n in numbers] + self.labels

    @property
    def first_label(self) -> int:
        """The code of the first string or boolean."""
        return len(self._arrays.numbers)

    @cached_property
    def code_of_label(self) -> dict[Scalar, int]:
        return {label: code for code, label in enumerate(self.labels, self.first_label)}

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """Each code as a number, or NaN. The string "990" is a number too."""
        return self._after_numbers(as_number)

    @cached_property
    def times(self) -> NDArray[np.float64]:
        """Each code in Unix seconds, or NaN. A number is taken to be in Unix seconds already."""
        return self._after_numbers(as_time)

    def ranks(self, descending: bool) -> NDArray[np.int64]:
        """Each code's place in sort order. Values that sort as equal share one."""
        if descending not in self._ranks:
            if self.labels:
                keys = [sort_key(value) for value in self.values]
                rank_of = dict(zip(in_sort_order(set(keys), descending), count()))
                self._ranks[descending] = np.array([rank_of[key] for key in keys], np.int64)
            else:
                self._ranks[descending] = np.arange(self.first_label)[:: -1 if descending else 1]
        return self._ranks[descending]

    def leading_codes(self, descending: bool) -> NDArray[np.int64]:
        """For each row, the code of the value of it that sorts first, or MISSING."""
        if self.is_single_valued:
            return self._own_codes
        if descending not in self._leading_codes:
            codes = np.full(self.row_count, MISSING)
            if self.has_lists:
                order = np.lexsort((self.ranks(descending)[self.codes], self.rows))
                rows, firsts = np.unique(self.rows, return_index=True)
                codes[rows] = self.codes[order[firsts]]
            else:
                codes[self.rows] = self.codes
            self._leading_codes[descending] = codes
        return self._leading_codes[descending]

    def rows_with_any(self) -> Bits:
        return self.rows_with(np.ones(int(self.codes.max(initial=0)) + 1, np.bool_))

    def rows_with(self, passing_codes: NDArray[np.bool_]) -> Bits:
        """The rows of which any value passes."""
        padded = np.concatenate([[False], passing_codes, [False]])
        edges = (padded[1:] != padded[:-1]).nonzero()[0]
        if len(edges) > 2 * _FEW_RANGES:
            passing = passing_codes.take(self.codes)
        else:
            passing = np.zeros(len(self.codes), np.bool_)
            for first, end in edges.reshape(-1, 2).tolist():
                # Codes are unsigned, so those below the range wrap round to beyond it.
                passing |= self.codes - first < end - first
        if self.is_single_valued:
            return from_mask(passing)
        return from_rows(self.rows[passing], self.row_count)

    def greatest_by_row(self, by_code: NDArray[np.float64]) -> NDArray[np.float64]:
        found = np.full(self.row_count, np.nan)
        np.fmax.at(found, self.rows, by_code[self.codes])
        return found

    @cached_property
    def _own_codes(self) -> NDArray[np.int64]:
        return self.codes.astype(np.int64)

    def _after_numbers(self, read: Callable[[Scalar], float | None]) -> NDArray[np.float64]:
        from_labels = np.array([read(label) for label in self.labels], np.float64)
        return np.concatenate([self._arrays.numbers, from_labels])
