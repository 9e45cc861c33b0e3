"""JSON Lines: a record a line, so a bad line costs only itself."""

import json
from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import Any, TextIO, cast

import orjson

from dotori.model.protocols import OnProblem, Progress, silent
from dotori.tables.table import Record, Table
from dotori.tables.text import bounded_lines, open_text, position

PROGRESS_EVERY = 2_048

_BLANK = ("", b"", BOM_UTF8)
_DIGITS_TO_ZERO = bytes.maketrans(b"123456789", b"0" * 9)
_LONG_DIGITS = b"0" * 19


class JsonLines(Table):
    unit = "line"

    def __init__(self, path: Path) -> None:
        super().__init__(str(path))
        self._path = path

    def records(
        self, on_problem: OnProblem, progress: Progress = silent, verbatim: Collection[str] = ()
    ) -> Iterator[Record]:
        stage = f"Reading {self.short_name}"
        with open_text(self._path) as text:
            for number, line in enumerate(_lines(text, self._path), start=1):
                if number % PROGRESS_EVERY == 0:
                    progress(stage, *position(text))
                try:
                    value = orjson.loads(line)
                except orjson.JSONDecodeError as error:
                    if line.strip() in _BLANK:
                        continue
                    if (value := parse_leniently(line)) is None:
                        fault = f"{error.msg}, at character {error.pos + 1}"
                        on_problem(self.problem(number, f"it is not valid JSON ({fault})."))
                        continue
                if _has_long_digits(line):
                    value = self._with_exact_integers(line, value)
                if isinstance(value, dict):
                    yield number, value
                else:
                    on_problem(self.problem(number, not_a_record(value)))
            progress(stage, *position(text))

    def _with_exact_integers(self, line: str | bytes, rounded: Any) -> Any:
        """orjson rounds a whole number beyond 64 bits, which may be an id."""
        return parse_leniently(line, partial(_exact_integer, self)) or rounded


def _exact_integer(table: Table, digits: str) -> int | str:
    """The number, or its digits as text if no document can hold it."""
    if len(digits) <= 20 and -(2**63) <= (number := int(digits)) < 2**64:
        return number
    table.note("Whole numbers beyond 64 bits are kept as text, with every digit.")
    return digits


def _has_long_digits(line: str | bytes) -> bool:
    raw = line if isinstance(line, bytes) else line.encode(errors="replace")
    return _LONG_DIGITS in raw.translate(_DIGITS_TO_ZERO)


def _lines(text: TextIO, path: Path) -> Iterable[str | bytes]:
    """orjson reads UTF-8 faster than it can be decoded. As bytes, only line feeds end lines."""
    stream = cast(BufferedReader, text.buffer)
    if text.encoding == "utf_8_sig" and b"\n" in stream.peek():
        return bounded_lines(stream, path)
    return bounded_lines(text, path)


def parse_leniently(line: str | bytes, parse_int: Callable[[str], Any] = int) -> Any:
    """Python writes NaN where a number is missing, and joined files keep their marks."""
    try:
        text = line if isinstance(line, str) else line.decode()
        return json.loads(text.lstrip("\ufeff"), parse_int=parse_int, parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None


def not_a_record(value: object) -> str:
    return f"a record is a JSON object, and {json.dumps(value, ensure_ascii=False):.40} is not one."
