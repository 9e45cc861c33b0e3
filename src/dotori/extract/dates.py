"""The dates that pages and files state about themselves."""

import re
from contextlib import suppress
from datetime import date, datetime
from email.utils import parsedate_to_datetime

YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.년]\s*(\d\d?)\s*[-/.월]\s*(\d\d?)(?!\d)")
IN_WORDS = ("%B %d, %Y", "%b %d, %Y", "%d %B %Y", "%d %b %Y")
EARLIEST_YEAR = 1602
"""Programs write the years 1 and 1601 for "no date"."""


def iso_date(*candidates: object) -> str | None:
    """The first candidate that is a date, in ISO 8601. 01/02/2024 is ambiguous, so it is none."""
    for candidate in candidates:
        if candidate and (moment := _parse(str(candidate).strip())):
            if moment.year < EARLIEST_YEAR:
                continue
            if isinstance(moment, datetime):
                return moment.isoformat(timespec="seconds")
            return moment.isoformat()
    return None


def _parse(text: str) -> date | None:
    for parse in (date.fromisoformat, datetime.fromisoformat, parsedate_to_datetime):
        with suppress(ValueError, OverflowError):
            return parse(text)
    for layout in IN_WORDS:
        with suppress(ValueError):
            return datetime.strptime(text, layout).date()
    if match := YEAR_FIRST.match(text):
        with suppress(ValueError):
            return date(*map(int, match.groups()))
    return None
