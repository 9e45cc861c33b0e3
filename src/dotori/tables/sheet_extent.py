"""The workbook library keeps every cell up to the farthest one, and aborts if it has no room."""

import re
import zlib
from contextlib import suppress
from pathlib import Path
from typing import IO
from zipfile import BadZipFile, ZipFile

from dotori.model.errors import UnreadableFile

MAX_CELLS = 50_000_000
MAX_UNPACKED_GB = 2

_BYTES_AT_ONCE = 2**20
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def check_extent(path: Path, file: IO[bytes]) -> None:
    """Whatever is no sound zip file is left for the library to judge."""
    with suppress(BadZipFile, zlib.error, EOFError, RuntimeError), ZipFile(file) as book:
        parts = [part for part in book.infolist() if part.filename.endswith((".xml", ".bin"))]
        if sum(part.file_size for part in parts) > MAX_UNPACKED_GB * 2**30:
            raise UnreadableFile(f"{path} unpacks to over {MAX_UNPACKED_GB} GB. Save it as CSV.")
        for part in parts:
            if part.filename.startswith("xl/worksheets/"):
                with book.open(part) as sheet:
                    _check_sheet(path, sheet)
    file.seek(0)


def _check_sheet(path: Path, sheet: IO[bytes]) -> None:
    width = height = 0
    text = b""
    while piece := sheet.read(_BYTES_AT_ONCE):
        # A tag may lie across two pieces.
        if cells := _FILLED_CELL.findall(text := text[-256:] + piece):
            columns, rows = map(set, zip(*cells, strict=True))
            width, height = max(width, *map(_number_of, columns)), max(height, *map(int, rows))
        if width * height > MAX_CELLS:
            raise UnreadableFile(
                f"{path} has a sheet that spans {height:,} rows and {width:,} columns, which is "
                f"over {MAX_CELLS:,} cells. Delete its stray cells, or save it as CSV."
            )


def _number_of(column: bytes) -> int:
    return sum(26**place * (letter - 64) for place, letter in enumerate(reversed(column)))
