"""One JSON text of any size, streamed."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import TextIO

import ijson

from dotori.model.errors import UnreadableFile, did_you_mean
from dotori.model.protocols import OnProblem, Progress, silent
from dotori.tables.json_lines import PROGRESS_EVERY, not_a_record
from dotori.tables.table import Record, Table
from dotori.tables.text import MAX_LINE_LENGTH, open_text, position

MAX_DEPTH = 250

_STEPS = {"start_array": 1, "start_map": 1, "end_array": -1, "end_map": -1}


class JsonValues(Table):
    """An array of records, perhaps inside an object, or else objects that are records."""

    unit = "record"

    def __init__(self, path: Path, records_at: str | None) -> None:
        super().__init__(str(path))
        self._path = path
        self._check_depth()
        self._prefix = self._locate(records_at)

    def records(
        self, on_problem: OnProblem, progress: Progress = silent, verbatim: Collection[str] = ()
    ) -> Iterator[Record]:
        stage, number = f"Reading {self.short_name}", 0
        with self._open() as stream:
            try:
                values = ijson.items(stream, self._prefix, multiple_values=True, use_float=True)
                for number, value in enumerate(values, start=1):
                    if number % PROGRESS_EVERY == 0:
                        progress(stage, *position(stream.text))
                    if isinstance(value, dict):
                        yield number, value
                    else:
                        on_problem(self.problem(number, not_a_record(value)))
            except ijson.JSONError as error:
                reason = f"it is not valid JSON ({_fault(error)}), so the rest was not read."
                on_problem(self.problem(number + 1, reason))
            progress(stage, *position(stream.text))

    def _check_depth(self) -> None:
        """ijson names every level, in memory that grows with the square of the depth."""
        with self._open() as stream, suppress(ijson.JSONError):
            events = ijson.basic_parse(stream, multiple_values=True, use_float=True)
            steps = (_STEPS[event] for event, _ in events if event in _STEPS)
            if any(depth > MAX_DEPTH for depth in accumulate(steps)):
                raise UnreadableFile(f"{self.name} nests more than {MAX_DEPTH} deep. Flatten it.")

    def _locate(self, wanted: str | None) -> str:
        """ijson's name for the records."""
        if wanted == ".":
            return ""
        arrays, keys = self._outline()
        if "" in arrays:
            return "item"
        if wanted is not None and wanted not in arrays:
            hint = did_you_mean(wanted, arrays)
            raise UnreadableFile(f'{self.name} has no array of objects at "{wanted}".{hint}')
        if wanted is not None:
            return f"{wanted}.item"
        if not arrays or keys & {"id", "_id"}:
            if arrays:
                self.note(
                    f'The outer object has an id, so it is the record. To read "{arrays[0]}" '
                    "in its place, give --records-at."
                )
            return ""
        if len(arrays) > 1:
            raise UnreadableFile(
                f"{self.name} has several arrays of objects: {', '.join(arrays[:10])}. "
                'Name one with --records-at, or give "." to read the whole as one record.'
            )
        self.note(
            f'The records are those in "{arrays[0]}". '
            'To read the whole file as one record, give --records-at ".".'
        )
        return f"{arrays[0]}.item"

    def _outline(self) -> tuple[list[str], set[str]]:
        """The outermost arrays of objects, and the keys of the outer object."""
        arrays: dict[str, None] = {}
        keys = set()
        depth, array = 0, ""
        with self._open() as stream:
            try:
                for prefix, event, value in ijson.parse(
                    stream, multiple_values=True, use_float=True
                ):
                    if event == "start_array":
                        if not prefix:
                            return [""], set()
                        array = array if depth else prefix
                        depth += 1
                    elif event == "end_array":
                        depth -= 1
                    elif event == "start_map" and depth == 1:
                        arrays[array] = None
                    elif event == "map_key" and not prefix:
                        keys.add(value.lower())
            except ijson.JSONError as error:
                raise UnreadableFile(f"{self.name} is not valid JSON ({_fault(error)}).") from None
        # An object that holds nothing but an empty array wraps no records.
        return list(arrays) or ([array] if keys == {array} else []), keys

    @contextmanager
    def _open(self) -> Iterator["_Utf8"]:
        with open_text(self._path) as text:
            yield _Utf8(text, self.name)


class _Utf8:
    """Text as the bytes that ijson reads."""

    def __init__(self, text: TextIO, name: str) -> None:
        self.text = text
        self._name = name
        self._since_quote = 0

    def read(self, size: int) -> bytes:
        # ijson holds a long value whole, and scans it again after each read.
        content = self.text.read(size and max(size, self._since_quote // 4)).encode()
        has_quote = content.count(b'"') > content.count(b'\\"')
        self._since_quote = 0 if has_quote else self._since_quote + len(content)
        if self._since_quote > MAX_LINE_LENGTH:
            limit = f"{MAX_LINE_LENGTH >> 20} MB"
            raise UnreadableFile(f"{self._name} has a value of over {limit}. Split it up.")
        return content


def _fault(error: Exception) -> str:
    """The parser's complaint and the text near it, on one line."""
    message = error.args[0]
    text = message.decode(errors="replace") if isinstance(message, bytes) else str(message)
    complaint, near, *_ = [*map(str.strip, text.splitlines()), "", ""]
    near = " ".join(near.split())
    if "integer overflow" in complaint:
        complaint = "a whole number is beyond 64 bits; put it in quotes, or save as JSON Lines"
    return complaint.rstrip(".") + (f", near: {near}" if near else "")
