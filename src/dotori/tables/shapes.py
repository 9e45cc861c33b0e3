"""What one cell could be, before the rest of its column has its say."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from dotori.tables.dates import parse_date
from dotori.tables.numbers import EXACT_DIGITS, parse_amount

Kind = Literal["number", "date", "boolean", "placeholder", "code", "label", "text"]
"""A code (007, 1E5) would be harmed as a number. A label (85123A) mixes letters and digits."""

LONGEST_VALUE = 48

_BOOLEANS = {"true": True, "false": False, "yes": True, "no": False}
_PLACEHOLDERS = {"-", "--", "–", "—", "?", "n/a", "na", "nan", "null", "none", "\\n"}
_SPREADSHEET_ERRORS = {"#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
_CODE = re.compile(rf"0\d+|\d+[eE]\d+|\+\d{{8,}}|\d{{{EXACT_DIGITS + 1},}}")
_PADDED = re.compile(r"0\d")
_LABEL = re.compile(r"(?=.*\d)[\w.-]+", re.ASCII)


class Shape(NamedTuple):
    kind: Kind
    meanings: Mapping[Any, Any] = {}
    """The cell's value under each convention that fits: a decimal mark, or an order of dates."""
    currency: str | None = None


TEXT = Shape("text")


def shape_of(cell: str) -> Shape:
    return TEXT if len(cell) > LONGEST_VALUE else _shape_of_short(cell)


@lru_cache(maxsize=2**15)
def _shape_of_short(cell: str) -> Shape:
    folded = cell.lower()
    if folded in _BOOLEANS:
        return Shape("boolean", {None: _BOOLEANS[folded]})
    if folded in _PLACEHOLDERS or folded in _SPREADSHEET_ERRORS:
        return Shape("placeholder")
    if not any(map(str.isdigit, cell)):
        return TEXT
    if _CODE.fullmatch(cell):
        return Shape("code")
    if amount := parse_amount(cell):
        return Shape("code") if _PADDED.match(cell) else Shape("number", *amount)
    if meanings := parse_date(cell):
        return Shape("date", meanings)
    return Shape("label") if _LABEL.fullmatch(cell) else TEXT
