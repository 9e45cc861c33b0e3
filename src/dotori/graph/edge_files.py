"""Reads a graph from an edge list: a line for each link, under an optional header."""

import logging
import re
from array import array
from itertools import chain, islice
from math import inf
from pathlib import Path
from sys import intern

from dotori.graph.edge_columns import EdgeFileOptions, choose_columns, first_edge, is_number
from dotori.graph.edge_lines import read_lines
from dotori.graph.graph import Graph
from dotori.model.errors import UnreadableFile
from dotori.model.protocols import Progress, silent
from dotori.tables.numbers import parse_amount

log = logging.getLogger("dotori")

_TOP_LINES = 50
_WHOLE_NUMBER = re.compile(r"(0|[1-9]\d{0,14})(\.0+)?|\d\.\d{18}e\+(0\d|1[0-4])")


def read_graph(path: Path, options: EdgeFileOptions, progress: Progress = silent) -> Graph:
    """Ids are kept as they are written. A bad line stops the reading: it would move every score."""
    lines = read_lines(path, progress)
    top = list(islice(lines, _TOP_LINES))
    body = 0 if options.header is False else first_edge(top, options)
    if not top[body:]:
        raise UnreadableFile(f"{path} has no edges. Give a source and a target on each line.")
    header = top[body - 1][1] if body else []
    number, fields = top[max(body - 1, 0)]
    if sum(map(bool, fields)) < 2:
        raise UnreadableFile(
            f"{path}, line {number}: it has one field, and an edge needs a source and a target. "
            "If the line is a title, start it with #."
        )
    width = len(fields)
    source, target, weight = choose_columns(path, header, top[body][1], options)
    needed = max(source, target, weight or 0) + 1
    sources, targets, weights = [], [], array("d")
    for number, fields in chain(top[body:], lines):
        if len(fields) < needed or not (fields[source] and fields[target]):
            wanted = "a source and a target" if weight is None else "a source, target and weight"
            raise UnreadableFile(f"{path}, line {number}: an edge needs {wanted}. Complete it.")
        if len(fields) != width and (any(fields[width:]) or not header):
            raise UnreadableFile(
                f"{path}, line {number}: it has {len(fields)} fields, and the first line has "
                f"{width}. Give one edge a line, and quote ids that hold the separator."
            )
        if fields == header:
            continue
        sources.append(intern(fields[source]))
        targets.append(intern(fields[target]))
        if weight is not None:
            weights.append(_weight(fields[weight], path, number))
    if not header and options.header is None:
        _warn_if_first_edge_is_strange(path, sources, targets)
    ends = _without_decimal_points(sources, targets)
    return Graph.from_edges(*ends, None if weight is None else weights)


def _weight(field: str, path: Path, number: int) -> float:
    try:
        weight = float(field)
    except ValueError:
        weight = _weight_with_marks(field)
    if not 0 <= weight < inf:
        raise UnreadableFile(
            f'{path}, line {number}: the weight "{field:.40}" is not a plain number of 0 or more, '
            "such as 1200.5. Correct it, or give --unweighted."
        )
    return weight


def _weight_with_marks(field: str) -> float:
    """0,5 and 1,200.5 have one meaning each. 1,200 has two, and so gives no weight."""
    meanings = set(amount.values.values()) if (amount := parse_amount(field)) else set()
    return meanings.pop() if len(meanings) == 1 else inf


def _without_decimal_points(sources: list[str], targets: list[str]) -> tuple[list[str], list[str]]:
    """pandas and NumPy may write the id 7 as 7.0, even in one column alone."""
    ids = {*sources, *targets}
    if all(map(str.isdecimal, ids)):
        return sources, targets
    if not all(_WHOLE_NUMBER.fullmatch(id) and float(id).is_integer() for id in ids):
        return sources, targets
    plain = {id: str(int(float(id))) for id in ids}
    return [plain[id] for id in sources], [plain[id] for id in targets]


def _warn_if_first_edge_is_strange(path: Path, sources: list[str], targets: list[str]) -> None:
    """Names of columns differ from ids only in that they never come again."""
    ends = sources[0], targets[0]
    if len(sources) > 2 and not any(map(is_number, ends)):
        later = chain(islice(sources, 1, None), islice(targets, 1, None))
        if set(ends).isdisjoint(later):
            log.warning(
                f'{path}: "{ends[0]}" and "{ends[1]}" are read as an edge, but come nowhere else. '
                "If they name the columns, give --header."
            )
