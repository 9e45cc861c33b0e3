"""Finds an edge list's header, and which columns hold its sources, targets and weights."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dotori.graph.edge_lines import Line
from dotori.model.errors import UnreadableFile
from dotori.model.options import Options
from dotori.tables.names import words_of
from dotori.tables.numbers import parse_amount

log = logging.getLogger("dotori")

_NAMES = {
    "source": {"source", "src", "from", "citing", "follower", "origin", "출발", "출발지", "출처"},
    "target": {"target", "dst", "dest", "destination", "to", "cited", "followee", "followed"}
    | {"도착", "도착지", "대상"},
    "weight": {"weight", "weights", "가중치"},
}


class EdgeFileOptions(Options):
    header: bool | None = None
    """Whether the first line names the columns. Unset, its contents tell."""
    source: str | None = None
    """A column's name, or its number from 1; as are `target` and `weight`."""
    target: str | None = None
    weight: str | None = None
    unweighted: bool = False


class Columns(NamedTuple):
    source: int
    target: int
    weight: int | None


def first_edge(top: list[Line], options: EdgeFileOptions) -> int:
    """How many lines the header, and any title above it, take."""
    for at, (_, fields) in enumerate(top[:10]):
        ends = {_find(fields, role, getattr(options, role)) for role in ("source", "target")}
        # Lower down, these words would be ids, unless the lines above are too short for edges.
        if len(ends - {None}) == 2 and all(
            sum(map(bool, row)) != len(fields) for _, row in top[:at]
        ):
            return at + 1
    if options.header or len(top) < 2:
        return int(bool(options.header))
    (number, names), *rest = top
    columns = zip(*(fields for _, fields in rest), strict=False)
    if any(map(is_number, names)) or not any(all(map(is_number, column)) for column in columns):
        return 0
    log.warning(f"Line {number} is read as a header. If it is an edge, give --no-header.")
    return 1


def _find(header: Sequence[str], role: str, given: str | None) -> int | None:
    """The column that has the given name, or else a usual name for its role."""
    if given and not given.isdecimal():
        matches = [name.casefold() == given.casefold() for name in header]
    else:
        matches = [_means(name, role) for name in header]
    return matches.index(True) if any(matches) else None


def _means(name: str, role: str) -> bool:
    words = set(words_of(name)) - {"id", "node", "url", "page", "user", "paper", "name", "edge"}
    return len(words) == 1 and words <= _NAMES[role]


def choose_columns(
    path: Path, header: list[str], first: list[str], options: EdgeFileOptions
) -> Columns:
    width = max(at + 1 for at, field in enumerate(header or first) if field)
    found: dict[str, int | None] = {}
    for role in _NAMES:
        given = getattr(options, role)
        found[role] = int(given) - 1 if given and given.isdecimal() else _find(header, role, given)
        if given and found[role] not in range(width):
            known = ", ".join(header) or f"1 to {width}"
            raise UnreadableFile(f'{path} has no column "{given}" for --{role}. It has {known}.')
    # pandas writes its row numbers in a first column that has no name.
    free = [at for at in range(width) if at not in found.values() and (not header or header[at])]
    source, target = (
        free.pop(0) if found[role] is None and free else found[role]
        for role in ("source", "target")
    )
    if source is None or target is None or source == target:
        raise UnreadableFile(f"{path} needs one column for sources, and another for targets.")
    weight = None if options.unweighted else found["weight"]
    if free and weight is None and not options.unweighted:
        if header:
            unused = ", ".join(f'"{header[at]}"' for at in free)
            log.warning(f"Columns not read: {unused}. If one holds weights, name it with --weight.")
        elif width == 3:
            weight = free[0]
            log.warning(f"Column {weight + 1} is read as weights. If it is not, give --unweighted.")
        else:
            raise UnreadableFile(
                f"{path} has {width} columns and no header. Give the number of the column that "
                "holds weights with --weight, or give --unweighted."
            )
    return Columns(source, target, weight)


def is_number(field: str) -> bool:
    return parse_amount(field) is not None or field.isdecimal()
