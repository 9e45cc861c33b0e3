"""The fields on each line of an edge list, whatever separates them."""

import csv
import logging
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from dotori.model.errors import UnreadableFile
from dotori.model.protocols import Progress
from dotori.tables.text import bounded_lines, open_text, position

Line = tuple[int, list[str]]

log = logging.getLogger("dotori")

_SAMPLE_LINES = 50
# A lone % may start an id, as in %C3%81frica.
_COMMENTS = ("#", "% ", "%%", "%\n", "sep=")
_HASHTAG = re.compile(r"#\w")


def read_lines(path: Path, progress: Progress) -> Iterator[Line]:
    """The number and the fields of each line that is neither empty nor a comment."""
    with open_text(path) as text:
        lines = _without_comments(path, bounded_lines(text, path))
        top = list(islice(lines, _SAMPLE_LINES))
        separator = _separator([line for _, line in top])
        for number, line in chain(top, lines):
            if number % 65_536 == 0:
                progress(f"Reading {path}", *position(text))
            try:
                fields = _split(line, separator)
            except csv.Error:
                raise UnreadableFile(
                    f"{path}, line {number}: a quote is not closed, or text follows it. "
                    'Write a quote inside a quoted id as "".'
                ) from None
            if any(fields):
                yield number, fields


def _without_comments(path: Path, text: Iterable[str]) -> Iterator[tuple[int, str]]:
    started = warned = False
    for number, line in enumerate(text, start=1):
        if not (content := line.lstrip()):
            continue
        if not content.startswith(_COMMENTS):
            started = True
            yield number, line
        elif started and not warned and _HASHTAG.match(content):
            warned = True
            log.warning(
                f"{path}, line {number}: lines that start with # are comments. "
                "If this one starts with an id, put the id in double quotes."
            )


def _separator(lines: list[str]) -> str:
    """The mark that splits the most lines. Ids may hold the others."""

    def splits(separator: str) -> int:
        rows = (next(csv.reader([line[:10_000]], delimiter=separator)) for line in lines)
        return sum(len(row) > 1 for row in rows)

    likeliest = max("\t;,|", key=splits)
    return likeliest if 2 * splits(likeliest) > len(lines) else " "


def _split(line: str, separator: str) -> list[str]:
    if '"' in line and '"' in (field.lstrip()[:1] for field in line.split(separator)):
        line = re.sub(f'" +(?={re.escape(separator)})', '"', line.strip(" \n"))
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    elif separator == " " or (separator == "\t" and "\t" not in line):
        return line.split()
    else:
        fields = line.split(separator)
    return [field.strip() for field in fields]
