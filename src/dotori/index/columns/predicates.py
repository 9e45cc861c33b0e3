"""Which of a column's distinct values pass one test of a filter."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dotori.index.columns.builder import as_stored
from dotori.index.columns.column import Column
from dotori.model.conditions import Exists, OneOf, Range
from dotori.model.documents import Scalar
from dotori.model.values import SECONDS_PER_DAY, as_number, as_time, group_key, is_whole_day

_COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def passing_rows(column: Column, test: OneOf | Range | Exists) -> NDArray[np.bool_]:
    match test:
        case OneOf(values=values):
            return column.rows_with(_equal_to_any(column, values))
        case Range(bounds=bounds):
            passing = [_compare(column, sign, bound) for sign, bound in bounds]
            return column.rows_with(np.logical_and.reduce(passing))
        case Exists():
            return column.rows_with(np.ones(len(column.numbers), np.bool_))


def _equal_to_any(column: Column, values: tuple[Scalar, ...]) -> NDArray[np.bool_]:
    stored = [as_stored(value) for value in values]
    # The string "7" finds the number 7, but the version "1.10" must not find "1.1".
    keys = map(group_key, stored)
    numbers = [key for key in keys if isinstance(key, int | float)]
    passing = np.isin(column.numbers, numbers)
    for value in stored:
        if as_time(value) is not None:
            passing |= _compare(column, ">=", value) & _compare(column, "<=", value)
        elif isinstance(value, str | bool) and value in column.code_of_label:
            passing[column.code_of_label[value]] = True
    return passing


def _compare(column: Column, sign: str, bound: Scalar) -> NDArray[np.bool_]:
    """The bound decides how values are read: as numbers, as times, or as text."""
    if (number := as_number(bound)) is not None:
        return np.asarray(_COMPARE[sign](column.numbers, number))
    if (time := as_time(bound)) is not None:
        if is_whole_day(bound) and sign in ("<=", ">"):
            sign, time = {"<=": "<", ">": ">="}[sign], time + SECONDS_PER_DAY
        return np.asarray(_COMPARE[sign](column.times, time))
    text = str(as_stored(bound)).casefold()
    compare = _COMPARE[sign]
    return np.array(
        [isinstance(value, str) and compare(value.casefold(), text) for value in column.values],
        np.bool_,
    )
