"""JSON and JSON Lines. Their values have types already, so they are passed on as they are."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from dotori.model.documents import MAX_DOCUMENT_BYTES
from dotori.model.errors import UnreadableFile
from dotori.tables.columns import has_code_name
from dotori.tables.json_lines import JsonLines, parse_leniently
from dotori.tables.json_values import JsonValues
from dotori.tables.shapes import shape_of
from dotori.tables.table import ReadOptions, Table, ignore
from dotori.tables.text import open_text

SAMPLE_RECORDS = 1_000
"""How many records are read to learn the names of the fields."""


def open_json(path: Path, options: ReadOptions, format: str) -> Table:
    """Either suffix is put on either kind of file, so the first lines decide."""
    with open_text(path) as text:
        lines = iter(lambda: text.readline(MAX_DOCUMENT_BYTES), "")
        top = list(islice(filter(str.strip, lines), 3))
    if not top:
        raise UnreadableFile(f"{path} is empty.")
    whole = [_is_object(line) for line in top]
    if format == "jsonl":
        by_line = whole[0] or not (top[0].lstrip().startswith("[") or top[0].strip() == "{")
    else:
        by_line = whole[0] and len(top) > 1
    by_line = by_line and options.records_at is None
    table = JsonLines(path) if by_line else JsonValues(path, options.records_at)
    sample = [fields for _, fields in islice(table.records(ignore), SAMPLE_RECORDS)]
    table.columns = list({name: None for fields in sample for name in _names(fields)})
    _note_quoted_values(table, sample)
    members = list(sample[0].values()) if len(sample) == 1 else []
    if len(members) > 1 and all(isinstance(member, dict) for member in members):
        table.note("It is read as one record. If each member is a record, save them as an array.")
    return table


def _note_quoted_values(table: Table, sample: list[dict[str, Any]]) -> None:
    """A price in quotes is a string, which its owner may not expect."""
    for name, example in (sample[0] if sample else {}).items():
        if not isinstance(example, str) or has_code_name(name):
            continue
        shape = shape_of(example)
        is_iso = shape.kind == "date" and example[4:5] == "-"
        values = (fields[name] for fields in sample if fields.get(name))
        if (
            shape.kind in ("number", "date")
            and not is_iso
            and all(shape_of(str(value)).kind == shape.kind for value in values)
        ):
            remedy = "without quotes" if shape.kind == "number" else "as 2024-01-31"
            table.note(
                f'"{name}" holds strings such as "{example}", and JSON strings stay text. '
                f"To compare them as {shape.kind}s, write them {remedy}."
            )


def _is_object(line: str) -> bool:
    return line.lstrip().startswith("{") and parse_leniently(line) is not None


def _names(fields: dict[str, Any]) -> Iterator[str]:
    yield from fields
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from (f"{name}.{inner}" for inner in value)
