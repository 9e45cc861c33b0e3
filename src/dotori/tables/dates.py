"""Dates as people write them, turned into ISO 8601."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time

from dotori.tables.table import DateOrder

ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy", "ymd")

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: str(number)
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for spelling in (name, name[:3], name[:4])
}
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_KOREAN_WEEKDAY = r"(?: ?\([월화수목금토일]\)| [월화수목금토일]요일)?"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_TIME = (
    r"(?:(?:t|,? +(?:at )?)(?:(?P<korean_half>오전|오후) ?)?(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d{1,9}))?)?(?: ?(?P<half>[ap])\.?m\.?)?"
    r"(?: ?(?P<zone>z|utc|gmt|kst|[-+]\d\d(?::?\d\d)?))?)?"
)
_NAMED = [
    re.compile(spelling + _TIME)
    for spelling in (
        r"(?P<y>\d{4})(?P<gap>[-/]|\. ?)(?P<m>\d\d?)(?P=gap)(?P<d>\d\d?)\.?" + _KOREAN_WEEKDAY,
        r"(?P<y>\d{4})[년年] ?(?P<m>\d\d?)[월月] ?(?P<d>\d\d?)[일日]" + _KOREAN_WEEKDAY,
        _WEEKDAY + _DAY + r"[- /](?P<m>[a-z]{3,9})\.?,?[- /](?P<y>\d{4}|\d\d)",
        _WEEKDAY + r"(?P<m>[a-z]{3,9})\.? " + _DAY + r",? (?P<y>\d{4})",
    )
]
# With a short year, only slashes make a date: 1.2.10 is a version, and 10-12-14 a range of sizes.
_UNNAMED = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|(?<=/)\d\d)" + _TIME)
_ZONES = {"z": "+00:00", "utc": "+00:00", "gmt": "+00:00", "kst": "+09:00"}


def parse_date(text: str) -> dict[DateOrder, str]:
    """What the text means in each order of day, month and year that makes it a real date."""
    text = " ".join(text.lower().split())
    for spelling in _NAMED:
        if match := spelling.fullmatch(text):
            moment = _moment(match["y"], _MONTHS.get(match["m"], match["m"]), match["d"], match)
            return dict.fromkeys(ORDERS, moment) if moment else {}
    meanings = {}
    if match := _UNNAMED.fullmatch(text):
        for order in ORDERS:
            parts = dict(zip(order, match.group(1, 3, 4), strict=True))
            if moment := _moment(parts["y"], parts["m"], parts["d"], match):
                meanings[order] = moment
    return meanings


def iso(moment: date | time) -> str:
    """Midnight with no zone is a plain date, as a spreadsheet does not tell them apart."""
    if isinstance(moment, datetime):
        if moment.tzinfo is None and moment.time() == time.min:
            return moment.date().isoformat()
        if moment.utcoffset() == UTC.utcoffset(None):
            return moment.replace(tzinfo=None).isoformat() + "Z"
    return moment.isoformat()


def _moment(year: str, month: str, day: str, clock: re.Match[str]) -> str | None:
    if len(year) == 2:
        year = ("20" if year < "69" else "19") + year  # POSIX's pivot
    with suppress(ValueError):
        return iso(datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}T{_time(clock)}"))
    return None


def _time(clock: re.Match[str]) -> str:
    hour = int(clock["hour"] or 0)
    if half := clock["half"] or clock["korean_half"]:
        hour = hour % 12 + (12 if half in ("p", "오후") else 0)
    seconds = f"{clock['second'] or '00'}.{clock['fraction'] or 0}"
    zone = clock["zone"] or ""
    return f"{hour:02}:{clock['minute'] or '00'}:{seconds}{_ZONES.get(zone, zone)}"
