"""Search and recommendations, in Korean and English. This module is the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dotori.collection import Collection, open, restore
    from dotori.graph import Graph
    from dotori.model.errors import DotoriError

__all__ = ["Collection", "DotoriError", "Graph", "open", "restore"]

# Names load on first use, so that `dotori --help` does not wait for NumPy and Numba.
_HOMES = {
    "Collection": "dotori.collection",
    "DotoriError": "dotori.model.errors",
    "Graph": "dotori.graph",
    "open": "dotori.collection",
    "restore": "dotori.collection",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dotori' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
