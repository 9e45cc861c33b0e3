"""CSV and its kin. A broken quote costs one row, and not the rows after it."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import count, islice
from pathlib import Path

from dotori.model.documents import MAX_DOCUMENT_BYTES
from dotori.model.errors import UnreadableFile
from dotori.tables.grid import Reject, Row
from dotori.tables.layout import MAX_COLUMNS, TOP_ROWS, Layout
from dotori.tables.table import ReadOptions
from dotori.tables.text import bounded_lines, open_text

DELIMITERS = ",\t;|"

_LONG_LINE = 2**20
_QUOTED = re.compile(r'"[^"]*"?')
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_EXCEL_TEXT = re.compile(r'^="([^"]*)"$')
"""Exports write ="007" to keep Excel from dropping the zeros."""
_BROKEN_QUOTE = (
    'a quote is not closed, or text follows it. Write a quote inside a quoted value as "".'
)
_OTHER_FORMATS = {
    "PK\x03\x04": "a spreadsheet or an archive. Give --format xlsx, or unpack it",
    "PAR1": "Parquet. Give --format parquet",
    '{"': "JSON. Give --format json",
    "[{": "JSON. Give --format json",
    "<!DOCTYPE": "a web page. Export the table again",
    "<!doctype": "a web page. Export the table again",
    "<html": "a web page. Export the table again",
}

# The limit belongs to the whole process, and its default is less than a long article.
csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES))


class Delimited:
    """A `Grid` over a text file. Rows are numbered as a spreadsheet would show them."""

    def __init__(self, path: Path, options: ReadOptions, format: str) -> None:
        self.name = str(path)
        self._path = path
        with open_text(path) as text:
            lines = list(islice(bounded_lines(text, path), 5 * TOP_ROWS))
        _check_is_table(path, "".join(lines[:2]))
        declared = _DECLARATION.fullmatch(lines[0]) if lines else None
        self._skipped = 1 if declared else 0
        self._delimiter = options.delimiter or (
            declared[1] if declared else _likeliest(lines, "\t" if format == "tsv" else ",")
        )
        self.delimiter: str | None = self._delimiter
        self.notes: list[str] = []
        broken: list[tuple[int, str]] = []
        rows = self._all_rows(lambda row, reason: broken.append((row, reason)))
        top = list(islice(rows, TOP_ROWS + (options.header_row or 0)))
        if broken and options.header_row is None and (not top or broken[0][0] < top[0][0]):
            raise UnreadableFile(f"{path}, row {broken[0][0]}: {broken[0][1]}")
        self._layout = Layout(self.name, top, options.header_row)
        self.columns = self._layout.columns
        self.notes = self._layout.notes

    def rows(self, reject: Reject) -> Iterator[Row]:
        return self._layout.body(self._all_rows(reject), reject)

    def _all_rows(self, reject: Reject) -> Iterator[Row]:
        with open_text(self._path) as text:
            lines = islice(bounded_lines(text, self._path), self._skipped, None)
            yield from _split(lines, self._delimiter, reject, self.notes, 1 + self._skipped)


class _TooWide(Exception):
    pass


class _Lines:
    """Remembers the lines of the current row, so that they can be read again."""

    def __init__(self, lines: Iterable[str], delimiter: str) -> None:
        self._delimiter = delimiter
        self._source = iter(lines)
        self._again: deque[str] = deque()
        self.taken: list[str] = []

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._again.popleft() if self._again else next(self._source)
        # Millions of short cells would take many times the memory of their line.
        is_long_start = len(line) > _LONG_LINE and not self.taken
        if is_long_start and _QUOTED.sub("", line).count(self._delimiter) > MAX_COLUMNS:
            raise _TooWide
        self.taken.append(line)
        return line

    def return_all_but_first(self) -> None:
        self._again.extendleft(reversed(self.taken[1:]))


def _split(
    source: Iterable[str], delimiter: str, reject: Reject, notes: list[str], first: int = 1
) -> Iterator[Row]:
    """The rows that are not empty."""
    lines = _Lines(source, delimiter)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    for number in count(first):
        lines.taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except _TooWide:
            reject(number, f"it has more than {MAX_COLUMNS:,} columns.")
            continue
        except csv.Error as error:
            lines.return_all_but_first()
            if not (cells := _mended(lines.taken[0], delimiter)):
                too_long = "field limit" in str(error) and len(lines.taken) == 1
                limit = f"a value is longer than {MAX_DOCUMENT_BYTES >> 20} MB. Split it up."
                reject(number, limit if too_long else _BROKEN_QUOTE)
                continue
        else:
            if len(lines.taken) > 1 and _looks_like_rows(lines.taken, delimiter, len(cells)):
                _warn_of_joined_rows(notes, number)
        cells = list(map(str.strip, cells))
        if '="' in lines.taken[0]:
            cells = [_EXCEL_TEXT.sub(r"\1", cell) for cell in cells]
        if any(cells):
            yield number, cells


def _mended(line: str, delimiter: str) -> list[str]:
    """The cells of a line whose quotes break the rules in a harmless way, or else none."""
    unpadded = re.sub(f'" +(?={re.escape(delimiter)}|$)', '"', line)
    try:
        return next(csv.reader([unpadded], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        # Many programs write tab-separated files with no quoting at all.
        return line.split(delimiter) if delimiter == "\t" else []


def _looks_like_rows(lines: list[str], delimiter: str, width: int) -> bool:
    """Two stray quotes can join good rows into one, which is still valid CSV."""
    return width > 1 and all(line.count(delimiter) == width - 1 for line in lines)


def _warn_of_joined_rows(notes: list[str], number: int) -> None:
    warning = "has a quoted value whose lines look like rows. Check it for a stray quote."
    if not any(note.endswith(warning) for note in notes):
        notes.append(f"Row {number} {warning}")


def _likeliest(lines: list[str], expected: str) -> str:
    """The delimiter that splits the most rows, and splits them evenly."""

    def fit(delimiter: str) -> tuple[int, int, int, bool]:
        rows = _split(lines, delimiter, lambda *_: None, [])
        widths = [len(cells) for _, cells in rows]
        split = Counter(width for width in widths if width > 1)
        width, even = split.most_common(1)[0] if split else (0, 0)
        # Separators in some values of a single column do not make more columns.
        if 2 * split.total() < len(widths) and delimiter != expected and even < 3:
            width = even = 0
        return split.total() if even else 0, even, width, delimiter == expected

    return max(DELIMITERS, key=fit)


def _check_is_table(path: Path, start: str) -> None:
    for mark, what in _OTHER_FORMATS.items():
        if start.lstrip().startswith(mark):
            raise UnreadableFile(f"{path} looks like {what}.")
    if "\0" in start.partition("\n")[0]:
        raise UnreadableFile(
            f"{path} is binary, or is UTF-16 with no byte-order mark. Save it as UTF-8."
        )
