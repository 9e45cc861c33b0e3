"""Sparse matrices as a request needs them: a few rows at a time, with no SciPy object made."""

from typing import Any, NamedTuple, Self

import numpy as np

from dotori.recommenders import kernels
from dotori.recommenders.arrays import NO_KEYS, Codes, Keys, Mask, Scores, frozen

Matrix = Any
"""A SciPy sparse array. Only training makes them."""


NARROW = 150_000
COLUMNS_PER_ENTRY = 60
"""Sorting an entry costs as much as clearing and scanning this many columns."""


class Totals(NamedTuple):
    """A number for each column."""

    values: Scores
    columns: Keys | None = None
    """If given, `values` are only of these, which ascend. The others are 0."""

    def at(self, columns: Keys) -> Scores:
        if self.columns is None:
            return self.values[columns]
        places = self.columns[:-1].searchsorted(columns)
        values: Scores = self.values[places] * (self.columns[places] == columns)
        return values

    def best(self, allowed: Mask, count: int) -> Keys:
        if self.columns is None:
            return best(self.values, allowed, count)
        return self.columns[best(self.values, allowed[self.columns], count)]


class Rows(NamedTuple):
    """Compressed sparse rows. A row's columns are in no order."""

    starts: Keys
    columns: Codes
    values: Scores
    width: int

    @classmethod
    def of(cls, matrix: Matrix, most: int | None = None) -> Self:
        """With `most`, only that many of each row's greatest values."""
        matrix = matrix.tocsr()
        if most is not None and np.diff(matrix.indptr).max(initial=0) > most:
            matrix.sort_indices()
            return cls.of(matrix)._greatest(most)
        starts, columns, values = matrix.indptr, matrix.indices, matrix.data
        width = int(matrix.shape[1])
        return cls(frozen(starts, np.int64), frozen(columns, np.int32), frozen(values), width)

    def total(self, which: Keys, weights: Scores) -> Scores:
        """The weighted sum of some rows."""
        totals = np.zeros(self.width, np.float32)
        kernels.add_rows(self, which, weights, totals)
        return totals

    def sum(self, which: Keys, weights: Scores) -> Totals:
        """The same as `total`, in a time that does not grow with the width."""
        if self.width > NARROW:
            ends = self.starts[which + 1]
            lengths = ends - self.starts[which]
            if 0 < (count := lengths.sum()) < (self.width - NARROW) / COLUMNS_PER_ENTRY:
                entries = np.repeat(ends - lengths.cumsum(), lengths) + np.arange(count)
                columns, places = np.unique(self.columns[entries], return_inverse=True)
                totals = np.bincount(places, self.values[entries] * np.repeat(weights, lengths))
                return Totals(totals.astype(np.float32), columns.astype(np.int64))
        return Totals(self.total(which, weights))

    def dot(self, which: Keys, vector: Scores) -> Scores:
        products = np.zeros(len(which), np.float32)
        kernels.dot_rows(self, which, vector, products)
        return products

    def block(self, which: Keys, columns: Keys) -> Scores:
        """Some rows and some distinct columns, as a dense matrix."""
        slots = np.zeros(self.width, np.int32)
        slots[columns] = np.arange(1, len(columns) + 1)
        block = np.zeros((len(which), len(columns)), np.float32)
        kernels.copy_block(self, which, slots, block)
        return block

    def columns_of(self, which: Keys) -> Keys:
        """The columns that any of some rows has."""
        return np.flatnonzero(self.total(which, np.ones(len(which), np.float32)) != 0)

    def _greatest(self, most: int) -> Self:
        starts = np.append(0, np.diff(self.starts).clip(max=most).cumsum())
        columns, values = np.empty(starts[-1], np.int32), np.empty(starts[-1], np.float32)
        kernels.keep_greatest(self, np.empty(most, np.int64), columns, values)
        return type(self)(
            frozen(starts, np.int64), frozen(columns, np.int32), frozen(values), self.width
        )


def neighbours(left: Matrix, right: Matrix, most: int) -> Rows:
    """The `most` greatest values in each row of a square product, which is never held whole."""
    size = right.shape[1]
    # The pages of these arrays cost nothing until they are written.
    room = int(np.count_nonzero(np.diff(left.tocsr().indptr))) * most
    product = Rows(
        np.zeros(size + 1, np.int64), np.empty(room, np.int32), np.empty(room, np.float32), size
    )
    scratch = np.zeros(size, np.float32), np.empty(size + 1, np.int64), np.empty(most, np.int64)
    kernels.multiply_pruned(Rows.of(left), Rows.of(right), *scratch, product)
    used = product.starts[-1]
    columns, values = frozen(product.columns[:used], np.int32), frozen(product.values[:used])
    return Rows(frozen(product.starts, np.int64), columns, values, int(size))


def best(scores: Scores, allowed: Mask, count: int) -> Keys:
    """The allowed places with the highest scores above 0, best first. Ties break by place."""
    if not (count and len(scores)):
        return NO_KEYS
    heap = np.empty(min(count, len(scores)), np.int64)
    return heap[: kernels.select_best(scores, allowed, heap)]


def first_allowed(order: Keys, allowed: Mask, count: int) -> Keys:
    found = np.empty(min(count, len(order)), np.int64)
    return found[: kernels.first_allowed(order, allowed, found)]


def scaled(matrix: Matrix, rows: Scores | None = None, columns: Scores | None = None) -> Matrix:
    """A copy of a matrix, with each row and each column multiplied by its factor."""
    result = matrix.tocsr(copy=True)
    if rows is not None:
        result.data *= np.repeat(rows, np.diff(result.indptr))
    if columns is not None:
        result.data *= columns[result.indices]
    return result


def row_norms(matrix: Matrix) -> Scores:
    norms: Scores = np.sqrt(matrix.power(2).sum(axis=1))
    return norms
