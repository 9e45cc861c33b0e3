"""Which of a column's distinct values pass one test of a filter."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dotori.index.bitsets import Bits
from dotori.index.columns.builder import as_stored
from dotori.index.columns.column import Column
from dotori.model.conditions import Exists, OneOf, Range
from dotori.model.documents import Scalar
from dotori.model.values import (
    LARGEST_EXACT,
    SECONDS_PER_DAY,
    as_number,
    as_time,
    group_key,
    is_whole_day,
)

_COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def passing_rows(column: Column, test: OneOf | Range | Exists) -> Bits:
    match test:
        case OneOf(values=values):
            return column.rows_with(_equal_to_any(column, values))
        case Range(bounds=bounds):
            passing = [_compare(column, sign, bound) for sign, bound in bounds]
            return column.rows_with(np.logical_and.reduce(passing))
        case Exists():
            return column.rows_with_any()


def _equal_to_any(column: Column, values: tuple[Scalar, ...]) -> NDArray[np.bool_]:
    stored = [as_stored(value) for value in values]
    labels = [value for value in stored if isinstance(value, str | bool)]
    passing = np.isin(column.numbers, [v for v in stored if not isinstance(v, str | bool)])
    # The string "7" finds the number 7, but the version "1.1" must not find "1.10".
    spelled = [float(key) for key in map(group_key, labels) if isinstance(key, int | float)]
    passing[: column.first_label] |= np.isin(column.numbers[: column.first_label], spelled)
    for label in labels:
        if as_time(label) is not None:
            passing |= _compare(column, ">=", label) & _compare(column, "<=", label)
        elif label in column.code_of_label:
            passing[column.code_of_label[label]] = True
    return passing


def _compare(column: Column, sign: str, bound: Scalar) -> NDArray[np.bool_]:
    """The bound decides how values are read: as numbers, as times, or as text."""
    if (number := as_number(bound)) is not None:
        passing = np.asarray(_COMPARE[sign](column.numbers, float(number)))
        if abs(number) >= LARGEST_EXACT:
            for code in np.flatnonzero(column.numbers == float(number)).tolist():
                passing[code] = _COMPARE[sign](as_number(column.values[code]), number)
        return passing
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
