"""Choose the reader for a file."""

import csv
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path

from dotori.model.errors import NotFound, UnreadableFile, did_you_mean
from dotori.model.protocols import Progress, silent
from dotori.tables.delimited import DELIMITERS, Delimited
from dotori.tables.json_files import open_json
from dotori.tables.parquet import Parquet
from dotori.tables.sheets import Sheet
from dotori.tables.table import Format, ReadOptions, Table
from dotori.tables.text import bounded_lines, open_text
from dotori.tables.typed import TypedTable

FORMATS: dict[str, Format] = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".xlsx": "xlsx",
    ".xlsm": "xlsx",
    ".xlsb": "xlsx",
    ".xls": "xlsx",
    ".ods": "xlsx",
}

_COLUMN_NAME = re.compile(r"[^\W\d][^.!?]{0,40}")


def is_table(path: Path) -> bool:
    """Whether this is a file of records, in a format that can be told without an option."""
    return path.is_file() and _format_of(path) is not None


def open_table(
    path: Path, options: ReadOptions | None = None, progress: Progress = silent
) -> Table:
    """Look a file over. A file whose values have no types is read once here, to find them."""
    options = options or ReadOptions()
    require(path)
    if path.is_dir():
        raise UnreadableFile(f"{path} is a folder. Name the file of records in it.")
    if not path.is_file():
        raise UnreadableFile(f"{path} is not a regular file. Save the records to one first.")
    match format := options.format or _format_of(path):
        case "csv" | "tsv":
            return TypedTable(Delimited(path, options, format), options, progress)
        case "xlsx":
            return TypedTable(Sheet(path, options), options, progress)
        case "parquet":
            return TypedTable(Parquet(path), options, progress)
        case "json" | "jsonl":
            return open_json(path, options, format)
    known = ", ".join(dict.fromkeys(FORMATS.values()))
    raise UnreadableFile(f"The name of {path} does not tell its format. Give --format: {known}.")


def require(path: Path) -> None:
    """Refuse a path that leads nowhere."""
    try:
        if not path.exists():
            neighbours = (neighbour.name for neighbour in path.parent.glob("*"))
            raise NotFound(f"{path} does not exist.{did_you_mean(path.name, neighbours)}")
    except OSError as error:
        raise UnreadableFile(f"{path} cannot be read: {error.strerror}.") from None


def _format_of(path: Path) -> Format | None:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix == ".txt" and _has_columns(path):
        return "csv"
    return FORMATS.get(suffix)


def _has_columns(path: Path) -> bool:
    """Excel saves tables as .txt too. Unlike prose, they split evenly below a row of names."""
    with open_text(path) as text:
        lines = [line for line in islice(bounded_lines(text, path), 20) if line.strip()]
    for delimiter in DELIMITERS if len(lines) > 1 else "":
        with suppress(csv.Error):
            header, *rows = csv.reader(lines, delimiter=delimiter)
            is_even = len(header) > 1 and {len(row) for row in rows} == {len(header)}
            if is_even and all(map(_COLUMN_NAME.fullmatch, header)):
                return True
    return False
