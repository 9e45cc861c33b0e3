"""A field's values as Solr holds them.

A value is indexed in each way that it can be read: as itself, a number, a time, and text.
"""

import struct
from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from dotori.index.columns.builder import as_stored
from dotori.model.documents import Scalar
from dotori.model.values import (
    LARGEST_EXACT,
    SortKey,
    as_number,
    as_time,
    group_key,
    sort_key,
)
from dotori.solr.syntax import digest, field_name, text_of, token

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
        "huge": [ordered((0, number)) for number in numbers if is_huge(number)],
        "times": [time for time in map(time_in, values) if time is not None],
        "texts": [folded(value) for value in values if isinstance(value, str)],
        "kind": first[0],
        "order": list({ordered(first), ordered(last)}),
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


def is_huge(number: float) -> bool:
    return LARGEST_EXACT <= abs(number) < inf


def folded(text: str) -> str:
    return "s" + _shortened(text.casefold())


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else text[:PROSE_START]


def ordered(key: SortKey) -> str:
    """A string that sorts as the key does."""
    kind, value = key
    if isinstance(value, str):
        return f"{kind}{_shortened(value)}"
    (bits,) = struct.unpack(">Q", struct.pack(">d", value + 0.0))
    rounded = f"{kind}{bits ^ (2**64 - 1 if value < 0 else 2**63):016x}"
    return f"{rounded}{int(value) - int(float(value)) + 2**15:04x}" if is_huge(value) else rounded
