"""Turns the ids of nodes into small whole numbers, which can index arrays."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dotori.model.documents import as_id
from dotori.model.errors import InvalidDocument, InvalidRequest

Ids = Iterable[Any]
Integers = NDArray[np.integer[Any]]

CHUNK = 1 << 16
"""Edges go through NumPy this many at a time, so that no temporary grows with the graph."""


class Numbering(NamedTuple):
    """The id and the code of each node, and the edges as codes. Codes may leave gaps."""

    nodes: NDArray[Any]
    codes: Integers
    sources: Integers
    targets: Integers


def number(sources: Ids, targets: Ids, nodes: Ids) -> Numbering:
    """Put `nodes` first, as given, and then the other ends of edges, sorted."""
    columns = [_column(sources, "sources"), _column(targets, "targets"), _column(nodes, "nodes")]
    if len(columns[0]) != len(columns[1]):
        raise InvalidRequest(
            f"There are {len(columns[0]):,} sources and {len(columns[1]):,} targets. "
            "Give one of each for every edge."
        )
    arrays = [array for column in columns if (array := _integers(column)) is not None]
    ids, coded = _code_integers(arrays) if len(arrays) == len(columns) else _code_strings(columns)
    named = coded[2][np.sort(np.unique(coded[2], return_index=True)[1])]
    linked = np.zeros(len(ids), bool)
    for ends in coded[:2]:
        for part in chunks(len(ends)):
            linked[ends[part]] = True
    linked[named] = False
    codes = np.concatenate([named, np.flatnonzero(linked)], dtype=np.uint32, casting="unsafe")
    return Numbering(ids[codes], codes, coded[0], coded[1])


def locate(nodes: NDArray[Any], ids: Ids, name: str, *, strict: bool = True) -> Integers:
    """The places in `nodes` of the ids in the argument `name`. Unless strict, -1 for unknown."""
    wanted = [_as_id(id, name) for id in _column(ids, name)]
    places = dict.fromkeys(wanted, -1)
    for place, id in enumerate(map(str, nodes.tolist())):
        if id in places:
            places[id] = place
    if strict and (unknown := [id for id, place in places.items() if place < 0]):
        raise InvalidRequest(f'{name}: "{unknown[0]}" is not a node of the graph.')
    return np.array([places[id] for id in wanted], np.int64)


def chunks(length: int) -> Iterable[slice]:
    return (slice(start, start + CHUNK) for start in range(0, length, CHUNK))


def _column(ids: Ids, name: str) -> Sequence[Any] | NDArray[Any]:
    if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
        raise InvalidRequest(f"{name}: give a list of ids, not {ids!r:.60}.")
    if not hasattr(ids, "__array__"):
        return ids if isinstance(ids, list) else list(ids)
    if (array := np.asarray(ids)).ndim != 1:
        raise InvalidRequest(f"{name}: give a flat list of ids, not the shape {array.shape}.")
    return array if array.dtype.kind in "iu" else array.tolist()


def _integers(column: Sequence[Any] | NDArray[Any]) -> Integers | None:
    """The column as an array, if it holds only whole numbers that fit in one."""
    if not isinstance(column, np.ndarray):
        kinds = set(map(type, column))
        if kinds == {float} and all(id.is_integer() for id in column):
            column = list(map(int, column))
        elif bool in kinds or not all(issubclass(kind, int | np.integer) for kind in kinds):
            return None
    elif column.dtype != np.uint64:
        return column
    elif column.max(initial=0) >= 2**63:
        return None
    try:
        return np.asarray(column, np.int64)
    except OverflowError:
        return None


def _code_integers(columns: list[Integers]) -> tuple[NDArray[Any], list[Integers]]:
    """The id of each code, and the columns as codes."""
    lowest = min(int(column.min(initial=0)) for column in columns)
    highest = max(int(column.max(initial=0)) for column in columns)
    if lowest == 0 and highest <= sum(map(len, columns)) // 2:
        return np.arange(highest + 1), columns
    ids = np.unique(np.concatenate([np.unique(column) for column in columns], dtype=np.int64))
    coded: list[Integers] = [np.empty(len(column), np.uint32) for column in columns]
    for column, codes in zip(columns, coded, strict=True):
        for part in chunks(len(column)):
            codes[part] = np.searchsorted(ids, column[part])
    return ids, coded


def _code_strings(columns: Sequence[Any]) -> tuple[NDArray[Any], list[Integers]]:
    try:
        spellings = {id: _as_id(id, "An edge or a node") for id in set(chain(*columns))}
    except TypeError as error:
        raise InvalidRequest(f"An id is a string or a whole number ({error}).") from None
    # Sorting also puts the pages of one site side by side, which the solver's caches reward.
    ids = sorted(set(spellings.values()))
    code_of_id = {id: code for code, id in enumerate(ids)}
    code = {spelling: code_of_id[id] for spelling, id in spellings.items()}.__getitem__
    coded: list[Integers] = [np.fromiter(map(code, ends), np.uint32, len(ends)) for ends in columns]
    return np.array(ids, object), coded


def _as_id(id: object, name: str) -> str:
    try:
        return str(as_id(id))
    except InvalidDocument as error:
        raise InvalidRequest(f"{name}: {error}") from None
