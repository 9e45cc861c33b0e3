"""What callers pass: a path, or for several records or ids any iterable or table in memory."""

import sys
from collections.abc import Iterable, Mapping
from os import PathLike
from os.path import expanduser
from pathlib import Path
from typing import Any

from dotori.model.errors import InvalidRequest

_FRAMES = {
    "pandas": ["DataFrame"],
    "polars": ["DataFrame", "LazyFrame"],
    "pyarrow": ["Table", "RecordBatch", "RecordBatchReader"],
}


def as_path(given: str | PathLike[str]) -> Path:
    """With `~` for the home folder. `Path.expanduser` would raise for a name such as ~draft.csv."""
    return Path(expanduser(given))  # noqa: PTH111


def is_a(value: object, library: str, *kinds: str) -> bool:
    """`isinstance` with no import. A library that is not loaded has made no value."""
    return any(isinstance(value, getattr(sys.modules.get(library), kind, ())) for kind in kinds)


def is_frame(value: object) -> bool:
    return any(is_a(value, library, *kinds) for library, kinds in _FRAMES.items())


def several(items: object, kind: str) -> Iterable[Any]:
    """Refuse the values that iterate, but over letters or names rather than over items."""
    is_one = isinstance(items, str | bytes | Mapping | PathLike) or is_frame(items)
    if is_one or not isinstance(items, Iterable):
        raise InvalidRequest(f"Pass a list of {kind}, not one {type(items).__name__}.")
    if is_a(items, "pyarrow", "Array", "ChunkedArray"):
        return (scalar.as_py() for scalar in items)
    return items
