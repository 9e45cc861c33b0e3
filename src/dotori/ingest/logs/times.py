"""The ways in which logs write times."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

AMBIGUOUS = "ambiguous"
REACH = 120
"""How far into a line its time is looked for."""
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]

_MONTH = f"(?P<month>{'|'.join(MONTHS)})"
_DAY, _YEAR = r"(?P<day>\d\d?)", r"(?P<year>\d{4})"
_CLOCK = (
    r"(?P<half>오전 |오후 )?(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,:](?P<fraction>\d+))?)?(?P<half_after> ?[AP]M\b)?"
    r"(?P<zone> ?(?:Z|UTC|GMT|KST)\b(?![+-])| ?(?:UTC|GMT)?[+-](?:[01]\d)(?::?[0-5]\d)?\b)?"
)
LAYOUTS = [
    re.compile(rf"(?<!\d){layout}")
    for layout in (
        rf"{_YEAR}[-/.] ?(?P<month>\d\d?)[-/.] ?{_DAY}\.?[T _]+{_CLOCK}",  # ISO 8601, nginx
        rf"{_DAY}[-/ ]{_MONTH}[-/ ]{_YEAR}[: ]{_CLOCK}",  # access logs, Tomcat, Redis
        rf"{_MONTH} {_DAY}, {_YEAR},? {_CLOCK}",  # java.util.logging
        rf"{_MONTH} +{_DAY} {_CLOCK}(?: (?P<year>(?:19|20)\d\d)\b)?",  # syslog, Apache's errors
        rf"^[IWEF](?P<month>\d\d){_DAY} {_CLOCK}",  # glog
        rf"{_DAY}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark){_YEAR},? {_CLOCK}",
    )
]
EPOCH = re.compile(r"\[?(1\d{9}(?:\.\d+)?|1\d{12})\b")
PROSE = re.compile(r"\S\s+\S*[a-z가-힣]:? ['\"]?$")
"""What comes before a time that a message mentions, as in "token expired at"."""
ZONES = {"Z": "+00:00", "UTC": "+00:00", "GMT": "+00:00", "KST": "+09:00"}


def find_time(line: str, saved: datetime) -> str | None:
    """The first time in a line, in ISO 8601, with a zone only if the line has one."""
    first = None
    for layout in LAYOUTS:
        if (match := layout.search(line, 0, REACH)) and (
            not first or match.start() < first.start()
        ):
            first = match
            if match.start() <= 1:
                break
    if first and not PROSE.search(line, 0, first.start()):
        with suppress(ValueError):
            return _iso(first.groupdict(""), saved)
    return from_epoch(float(match[1])) if (match := EPOCH.match(line)) else None


def from_epoch(number: float) -> str | None:
    """Read seconds, or any smaller unit, since 1970."""
    while number >= 1e11:
        number /= 1_000
    return _format(datetime.fromtimestamp(number, UTC)) if number >= 1e8 else None


def _iso(parts: dict[str, str], saved: datetime) -> str:
    day, name = int(parts["day"]), parts["month"]
    month = int(name) if name.isdigit() else MONTHS.index(name) + 1
    # With dots the day always comes first. With other marks that depends on the country.
    if parts.get("mark", ".") != ".":
        if day != month and max(day, month) <= 12:
            return AMBIGUOUS
        month, day = sorted((day, month))
    hour = int(parts["hour"])
    if half := (parts["half"] or parts["half_after"]).strip():
        hour = hour % 12 + 12 * (half in ("PM", "오후"))
    # A line with no year cannot be later than its file, give or take the time zone.
    latest = saved + timedelta(days=1)
    year = parts.get("year") or latest.year - ((month, day) > (latest.month, latest.day))
    zone = parts["zone"].strip()
    clock = f"{hour:02}:{parts['minute']}:{parts['second'] or '00'}.{parts['fraction'] or 0}"
    offset = ZONES.get(zone) or zone.lstrip("UTCGM")
    return _format(datetime.fromisoformat(f"{year}-{month:02}-{day:02}T{clock}{offset}"))


def _format(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds" if moment.microsecond else "seconds")
