"""What files of queries and of judgments have in common."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NoReturn

from dotori.model.documents import as_id
from dotori.model.errors import InvalidDocument, Problem, UnreadableFile
from dotori.tables import ReadOptions, is_table, open_table
from dotori.tables.names import words_of
from dotori.tables.text import bounded_lines, open_text

Entry = tuple[str, Sequence[Any]]
"""A place in a file, and the values there."""

log = logging.getLogger("dotori")

_BINARY_SUFFIXES = {".parquet", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


def lines_of(path: Path) -> Iterator[tuple[str, str]]:
    """The place and text of each line that is neither empty nor a comment. A workbook has none."""
    if path.suffix.lower() not in _BINARY_SUFFIXES:
        with open_text(path) as text:
            for number, line in enumerate(bounded_lines(text, path), start=1):
                if line.strip(" \t\n,;") and not line.startswith("# "):
                    yield f"{path}, line {number}", line.strip(" \n")


def plain_name(name: str) -> str:
    """query-id, query_id and "Query ID" are one name."""
    return "".join(words_of(name))


def table_entries(path: Path, columns: Mapping[str, Sequence[str]], other: str) -> Iterator[Entry]:
    """From each record, the values of the `columns`, each of which goes by several names.

    `other` describes the forms that the file could have had in place of a table.
    """
    start = next(lines_of(path), ("", ""))[1]
    if start.startswith(("{", "[")):
        options = ReadOptions(format="jsonl")
    else:
        options = ReadOptions(format=None if is_table(path) else "tsv")
    try:
        table = open_table(path, options)
    except UnreadableFile as error:
        # Its advice would name options that only `dotori add` has.
        if "--header-row" not in str(error):
            raise
        raise UnreadableFile(_expected(path, columns, other)) from None
    present = {plain_name(name): name for name in table.columns}
    chosen = [next(filter(None, map(present.get, names)), "") for names in columns.values()]
    if not all(chosen):
        raise UnreadableFile(_expected(path, columns, other))
    for row, fields in table.records(_refuse, verbatim=table.columns):
        yield table.place(row), [fields.get(name, "") for name in chosen]
    for note in table.notes:
        log.warning(f"{path}: {note}")


def checked_id(value: object, place: str) -> str:
    try:
        return as_id(value)
    except InvalidDocument as error:
        raise UnreadableFile(f"{place}: {error}") from None


def _expected(path: Path, columns: Mapping[str, Sequence[str]], other: str) -> str:
    names = ", ".join(f'"{name}"' for name in columns)
    return f"{path} has no records with values for {names}. Give those, or else {other}."


def _refuse(problem: Problem) -> NoReturn:
    """A lost query or judgment would change the figures."""
    raise UnreadableFile(str(problem))
