"""Filters and sorts in Solr's query language, over the fields that columns.py fills."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from dotori.index.columns.builder import as_stored
from dotori.model.conditions import Exists, OneOf, Range
from dotori.model.documents import Scalar
from dotori.model.retrieval import SortField
from dotori.model.values import (
    LARGEST_EXACT,
    SECONDS_PER_DAY,
    as_number,
    as_time,
    group_key,
    is_whole_day,
)
from dotori.solr.columns import folded, is_huge, ordered, plain, value_token
from dotori.solr.syntax import among, both, either, field_name, quoted


def passing(test: OneOf | Range | Exists) -> str:
    match test:
        case OneOf(field, values):
            return _equal_to_any(field, values)
        case Range(field, bounds):
            return within(field, bounds)
        case Exists(field):
            return f"{field_name('kind', field)}:*"


def within(field: str, bounds: Sequence[tuple[str, Scalar]]) -> str:
    """The bound decides how values are read: as numbers, as times, or as text."""
    by_role: dict[str, list[tuple[Any, str]]] = defaultdict(list)
    for sign, bound in bounds:
        if (number := as_number(bound)) is not None:
            by_role["numbers"].append((number, sign))
        elif (time := as_time(bound)) is None:
            by_role["texts"].append((folded(str(as_stored(bound))), sign))
        elif is_whole_day(bound) and sign in ("<=", ">"):
            by_role["times"].append((time + SECONDS_PER_DAY, {"<=": "<", ">": ">="}[sign]))
        else:
            by_role["times"].append((time, sign))
    numbers = by_role.pop("numbers", None)
    others = [_range(field_name(role, field), ends) for role, ends in by_role.items()]
    return both([_number_range(field, numbers), *others] if numbers else others)


def sort_by(sort: Sequence[SortField]) -> Iterator[str]:
    """The kinds keep their order in both directions, and missing values come last."""
    for field, descending in sort:
        if descending:
            yield f"{field_name('kind', field)} asc"
        yield f"{field_name('order', field)} {'desc' if descending else 'asc'}"


def _equal_to_any(field: str, values: Sequence[Scalar]) -> str:
    stored = list(map(as_stored, values))
    labels = [value for value in stored if isinstance(value, str | bool)]
    numbers = [value + 0.0 for value in stored if not isinstance(value, str | bool)]
    # The string "7" finds the number 7, but the version "1.1" must not find "1.10".
    spelled = [plain(key) for key in map(group_key, labels) if isinstance(key, int | float)]
    times = [label for label in labels if as_time(label) is not None]
    exact = [label for label in labels if as_time(label) is None] + spelled
    return either(
        [
            among(field_name("numbers", field), map(_written, numbers)),
            among(field_name("values", field), map(value_token, exact)),
            *(within(field, [(">=", time), ("<=", time)]) for time in times),
        ]
    )


def _number_range(field: str, ends: Sequence[tuple[float, str]]) -> str:
    """A double cannot tell huge whole numbers apart, such as ids, so those have their own field."""
    name, rounded = field_name("numbers", field), [(number + 0.0, sign) for number, sign in ends]
    if not any(is_huge(number) for number, _ in ends):
        return _range(name, rounded)
    ordinary = _range(name, [*rounded, (-LARGEST_EXACT, ">"), (LARGEST_EXACT, "<")])
    exact = [(ordered((0, number)), sign) for number, sign in ends]
    return either([ordinary, _range(field_name("huge", field), exact)])


def _range(name: str, ends: Sequence[tuple[Any, str]]) -> str:
    lows = [(bound, sign == ">") for bound, sign in ends if sign[0] == ">"]
    highs = [(bound, sign == "<=") for bound, sign in ends if sign[0] == "<"]
    low, is_above = max(lows, default=(None, False))
    high, is_reached = min(highs, default=(None, True))
    return f"{name}:{'[{'[is_above]}{_written(low)} TO {_written(high)}{'}]'[is_reached]}"


def _written(bound: float | str | None) -> str:
    if bound is None:
        return "*"
    return quoted(bound) if isinstance(bound, str) else repr(bound).replace("inf", "Infinity")
