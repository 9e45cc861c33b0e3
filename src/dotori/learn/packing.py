"""A model as JSON and flat arrays. Unpacking makes only the types that are listed here."""

from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dotori.index.segments.file import ArrayFile
from dotori.ranking.learned.clicks import Clicks
from dotori.ranking.learned.ranker import SearchRanker, Trees
from dotori.recommenders.clock import Clock
from dotori.recommenders.factors import Factors
from dotori.recommenders.funnel import Funnel
from dotori.recommenders.models import MODELS
from dotori.recommenders.panel import Panel
from dotori.recommenders.ranker import Forest, Ranker
from dotori.recommenders.sparse import Rows

_OF_RECOMMENDING = Funnel, Panel, Ranker, Forest, Clock, Rows, Factors, *MODELS.values()
_OF_SEARCH = SearchRanker, Trees, Clicks
TYPES: dict[str, Any] = {kind.__name__: kind for kind in (*_OF_RECOMMENDING, *_OF_SEARCH)}


def pack(value: Any, arrays: dict[str, NDArray[Any]]) -> Any:
    """Describe a value, and add the arrays that the description names to `arrays`."""
    if isinstance(value, np.ndarray):
        name = str(len(arrays))
        arrays[name] = value.ravel()
        return ["array", [name, value.shape]]
    if isinstance(value, dict):
        return ["dict", {name: pack(part, arrays) for name, part in value.items()}]
    if (kind := type(value).__name__) in TYPES:
        names = [field.name for field in fields(value)] if is_dataclass(value) else value._fields
        return [kind, {name: pack(getattr(value, name), arrays) for name in names}]
    return value


def unpack(packed: Any, file: ArrayFile) -> Any:
    if not isinstance(packed, list):
        return packed
    kind, content = packed
    if kind == "array":
        name, shape = content
        return file.array(name).reshape(shape)
    parts = {name: unpack(part, file) for name, part in content.items()}
    return parts if kind == "dict" else TYPES[kind](**parts)
