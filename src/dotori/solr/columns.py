"""A field's values as Solr holds them, and the filters and sorts that read them.

A value is indexed in each way that it can be read: as itself, a number, a time, and text.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from dotori.index.columns.builder import as_stored
from dotori.model.conditions import Exists, OneOf, Range
from dotori.model.documents import Scalar
from dotori.model.retrieval import SortField
from dotori.model.values import (
    LARGEST_EXACT,
    SECONDS_PER_DAY,
    SortKey,
    as_number,
    as_time,
    group_key,
    is_whole_day,
    sort_key,
)
from dotori.solr.syntax import among, both, digest, either, field_name, quoted, text_of, token

LONGEST_VALUE = 256
"""Longer text is prose. It is known by its hash, and is ordered by how it starts."""
PROSE_START = 32


def column_fields(field: str, given: Sequence[Scalar]) -> Iterator[tuple[str, Any]]:
    values = list(map(plain, given))
    # 990 and "990" count once, and as the number.
    distinct = {group_key(v): v for v in sorted(values, key=lambda v: not isinstance(v, str))}
    keys = list(map(sort_key, values))
    numbers = [number for number in map(as_number, values) if number is not None]
    first = min(keys)
    last = max(key for key in keys if key[0] == first[0])
    readings = {
        "values": list(map(value_token, distinct.values())),
        "numbers": list(map(float, numbers)),
        "huge": [_ordered((0, number)) for number in numbers if _is_huge(number)],
        "times": [time for time in map(time_in, values) if time is not None],
        "texts": [_folded(value) for value in values if isinstance(value, str)],
        "kind": first[0],
        "order": list({_ordered(first), _ordered(last)}),
        "group": int(digest(repr(group_key(values[keys.index(first)]))), 16) >> 1,
    }
    return ((field_name(role, field), held) for role, held in readings.items() if held != [])


def plain(value: Scalar) -> Scalar:
    """As an index gives it back."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        return int(value)
    return as_stored(value)


def time_in(value: Scalar) -> float | None:
    """A number is taken to be in Unix seconds."""
    return as_time(value) if isinstance(value, str | bool) else float(value)


def value_token(value: Scalar) -> str:
    if isinstance(value, bool):
        return "t" if value else "f"
    if not isinstance(value, str):
        return "n" + token(repr(value))
    return "s" + token(value) if len(value) <= LONGEST_VALUE else "h" + digest(value)


def value_of(value_token: str) -> Scalar | None:
    """None for prose."""
    kind, text = value_token[0], text_of(value_token[1:])
    if kind == "n":
        return int(text) if text.lstrip("-").isdigit() else float(text)
    return text if kind == "s" else None if kind == "h" else kind == "t"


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
            by_role["texts"].append((_folded(str(as_stored(bound))), sign))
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
    if not any(_is_huge(number) for number, _ in ends):
        return _range(name, rounded)
    ordinary = _range(name, [*rounded, (-LARGEST_EXACT, ">"), (LARGEST_EXACT, "<")])
    exact = [(_ordered((0, number)), sign) for number, sign in ends]
    return either([ordinary, _range(field_name("huge", field), exact)])


def _is_huge(number: float) -> bool:
    return LARGEST_EXACT <= abs(number) < inf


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


def _folded(text: str) -> str:
    return "s" + _shortened(text.casefold())


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else text[:PROSE_START]


def _ordered(key: SortKey) -> str:
    """A string that sorts as the key does."""
    kind, value = key
    if isinstance(value, str):
        return f"{kind}{_shortened(value)}"
    (bits,) = struct.unpack(">Q", struct.pack(">d", value + 0.0))
    rounded = f"{kind}{bits ^ (2**64 - 1 if value < 0 else 2**63):016x}"
    return f"{rounded}{int(value) - int(float(value)) + 2**15:04x}" if _is_huge(value) else rounded
