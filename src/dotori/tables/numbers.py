"""Numbers as people write them: 12,900원, $1,299.00, 1.234,5 and (50)."""

import re
import unicodedata
from math import isfinite
from typing import NamedTuple

from dotori.tables.table import DecimalMark

EXACT_DIGITS = 15
"""What a float holds. More digits than this are a code, or would change when indexed."""

_CURRENCIES = {
    "₩": "KRW",
    "원": "KRW",
    "\\": "KRW",  # CP949 has the won sign in the backslash's place
    "$": "USD",
    "US$": "USD",
    "달러": "USD",
    "€": "EUR",
    "£": "GBP",
    "¥": "JPY",
    "円": "JPY",
    "엔": "JPY",
    "₹": "INR",
}
_CURRENCY = "|".join(map(re.escape, [*_CURRENCIES, *dict.fromkeys(_CURRENCIES.values())]))
_AMOUNT = re.compile(
    rf"(?P<sign>[-+−]?)(?:(?P<before>{_CURRENCY}) ?(?P<late_sign>[-−]?))?"
    r"(?P<digits>[0-9.,](?:[0-9.,' ’]*[0-9])?)(?P<exponent>[eE][-+]?[0-9]{1,3})?"
    rf"(?: ?(?P<after>{_CURRENCY}))?"
)
_GROUPED = r"[1-9]\d{0,2}(?:[%s' ’]\d{3})+"
_DIGITS: dict[DecimalMark, re.Pattern[str]] = {
    ".": re.compile(rf"(?:\d+|{_GROUPED % ','})(?:\.\d+)?|\.\d+"),
    ",": re.compile(rf"(?:\d+|{_GROUPED % '.'})(?:,\d+)?"),
}
_SEPARATORS = re.compile(r"\D")


class Amount(NamedTuple):
    values: dict[DecimalMark, int | float]
    """What the text means with each decimal mark that fits it."""
    currency: str | None


def parse_amount(text: str) -> Amount | None:
    text = unicodedata.normalize("NFKC", text)
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    if not (match := _AMOUNT.fullmatch(text)):
        return None
    symbol = match["before"] or match["after"]
    currency = _CURRENCIES.get(symbol, symbol)
    sign = "-" if match["sign"] in ("-", "−") or match["late_sign"] else ""
    values = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(match["digits"]):
            whole, _, fraction = match["digits"].partition(mark)
            whole = _SEPARATORS.sub("", whole)
            value = float(f"{sign}{whole}.{fraction}{match['exponent'] or ''}")
            if isfinite(value) and len(whole) <= EXACT_DIGITS:
                values[mark] = tidy(value)
    # The currencies that are written with a decimal point settle "12,900".
    if len(values) == 2 and currency not in (None, "EUR"):
        values = dict.fromkeys(values, values["."])
    return Amount(values, currency) if values else None


def tidy(value: float) -> int | float:
    """4.0 is 4, as a spreadsheet does not tell them apart."""
    return int(value) if value.is_integer() and abs(value) < 10**EXACT_DIGITS else value
