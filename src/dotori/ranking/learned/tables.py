"""Features by name, as the trees read them, and as the request log keeps them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

Features = dict[str, NDArray[np.floating[Any]]]
"""A value for each candidate. A feature that is absent is 0. A field's name follows a colon."""
Table = NDArray[np.float32]
"""A row for each feature, and a column for each candidate."""

FORMAT = 1
"""Raise this when the meaning of a feature changes. Training passes over older entries."""

_LARGEST = float(np.finfo(np.float32).max)


def table_of(features: Mapping[str, Any], names: Sequence[str], size: int) -> Table:
    table = np.zeros((len(names), size))
    for row, name in enumerate(names):
        if name in features:
            table[row] = features[name]
    table[np.isnan(table)] = 0
    return table.clip(-_LARGEST, _LARGEST).astype(np.float32)


def encoded(features: Features, places: Sequence[int]) -> bytes:
    """`places` says which hits of the page the features are of."""
    table = table_of(features, list(features), len(places))
    told = np.count_nonzero(table, axis=1) > 0
    names = [name for name, is_told in zip(features, told.tolist(), strict=True) if is_told]
    numbers: bytes = table[told].astype("<f4").tobytes()
    return orjson.dumps([FORMAT, names, places]) + b"\n" + numbers


def decoded(blob: bytes) -> tuple[Features, list[int]] | None:
    header, _, values = blob.partition(b"\n")
    format, names, places = orjson.loads(header)
    if format != FORMAT:
        return None
    table = np.frombuffer(values, "<f4").reshape(len(names), len(places))
    return dict(zip(names, table, strict=True)), places
