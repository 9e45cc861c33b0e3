"""Group the lines of a log into entries."""

from collections.abc import Iterator
from datetime import datetime
from typing import BinaryIO, NamedTuple

from dotori.ingest.logs.headers import Header, read_header
from dotori.ingest.logs.lines import MAX_LINE_LENGTH, Line, read_lines
from dotori.ingest.logs.times import AMBIGUOUS

MAX_ENTRY_BYTES = 2**18
"""Lines beyond this start another entry."""
LINE_CUT = f"lines were cut to their first {MAX_LINE_LENGTH >> 20} MB."
DATE_AMBIGUOUS = (
    "a date such as 01/02/2024 can be read in two ways, so its entry has no timestamp. "
    "Write dates with the year first."
)


class Entry(NamedTuple):
    text: str
    timestamp: str | None
    level: str | None
    line: int
    start: int
    end: int
    has_whole_line: bool
    warning: str | None


def read_entries(stream: BinaryIO, offset: int, number: int, saved: datetime) -> Iterator[Entry]:
    """Read on from the entry at `offset`, on line `number`. `saved` dates times with no year.

    An entry with a time runs until the next time. One without holds only its indented lines.
    """
    lines: list[Line] = []
    header, first = Header(), number
    for current, line in enumerate(read_lines(stream, offset), start=number):
        if lines and line.text[:1] in ("", " ", "\t") and _fits(lines, line):
            lines.append(line)
            continue
        found = read_header(line.text, saved)
        if lines and header.starts_entry and not found.starts_entry and _fits(lines, line):
            lines.append(line)
        elif line.text:
            if lines:
                yield _entry(lines, header, first)
            lines, header, first = [line], found, current
    if lines:
        yield _entry(lines, header, first)


def _fits(lines: list[Line], line: Line) -> bool:
    return line.end - lines[0].start <= MAX_ENTRY_BYTES


def _entry(lines: list[Line], header: Header, number: int) -> Entry:
    text = "\n".join([line.text for line in lines]).rstrip()
    first, last = lines[0], lines[-1]
    time, warning = (None, DATE_AMBIGUOUS) if header.time == AMBIGUOUS else (header.time, None)
    warning = LINE_CUT if first.is_cut else warning
    return Entry(text, time, header.level, number, first.start, last.end, first.is_whole, warning)
