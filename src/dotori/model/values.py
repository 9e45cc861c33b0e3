"""How a field's values read as numbers and as times, and the order that follows from it."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from operator import itemgetter

from dotori.model.documents import Scalar

SECONDS_PER_DAY = 86_400

LARGEST_EXACT = 2**53
"""A float64 cannot tell larger whole numbers apart, so a column keeps those as their digits."""

# Only a number's own spelling counts, so the codes "007" and "1E5" stay text.
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,19})(?:\.[0-9]+)?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")

SortKey = tuple[int, float | str]


def as_number(value: Scalar) -> int | float | None:
    if not isinstance(value, str):
        return None if isinstance(value, bool) else value
    if not _NUMBER.fullmatch(value):
        return None
    return float(value) if "." in value else int(value)


def as_time(value: Scalar) -> float | None:
    """An ISO 8601 date or time in Unix seconds. With no offset, it is taken as UTC."""
    if not (isinstance(value, str) and _DATE.match(value)):
        return None
    try:
        moment = datetime.fromisoformat(value)
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def looks_like_time(value: Scalar) -> bool:
    return isinstance(value, str) and _DATE.match(value) is not None


def is_whole_day(value: Scalar) -> bool:
    return isinstance(value, str) and _DATE.fullmatch(value) is not None


def sort_key(value: Scalar) -> SortKey:
    """Numbers come first, then times, then false and true, then text without regard to case."""
    if (number := as_number(value)) is not None:
        return 0, number
    if (time := as_time(value)) is not None:
        return 1, time
    return (3, value.casefold()) if isinstance(value, str) else (2, value)


def in_sort_order(keys: Iterable[SortKey], descending: bool) -> list[SortKey]:
    """The kinds keep their order in both directions, so "ask us" never leads a list of prices."""
    return sorted(sorted(keys, reverse=descending), key=itemgetter(0))


def group_key(value: Scalar) -> object:
    """Equal for the values that count as one: 990 and "990", though not 1 and true."""
    if isinstance(value, bool):
        return (value,)
    # "1.10" and "1.1" may be versions, so a string joins only the number that prints as it.
    number = as_number(value)
    return number if number is not None and str(number).removesuffix(".0") == value else value
