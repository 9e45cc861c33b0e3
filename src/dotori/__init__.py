"""Search and recommendations, in Korean and English. This module is the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from dotori.client import RemoteCollection, connect
    from dotori.collection import Collection, migrate, open, restore
    from dotori.experiments.files import analyze_experiment
    from dotori.graph import Graph
    from dotori.model.errors import DotoriError
    from dotori.stats.differences import compare_proportions
    from dotori.stats.power import sample_size

__all__ = [
    "Collection",
    "DotoriError",
    "Graph",
    "RemoteCollection",
    "analyze_experiment",
    "compare_proportions",
    "connect",
    "migrate",
    "open",
    "restore",
    "sample_size",
]

# Names load on first use, so that `dotori --help` does not wait for NumPy and Numba.
_HOMES = {
    "Collection": "dotori.collection",
    "DotoriError": "dotori.model.errors",
    "Graph": "dotori.graph",
    "RemoteCollection": "dotori.client",
    "analyze_experiment": "dotori.experiments.files",
    "compare_proportions": "dotori.stats.differences",
    "connect": "dotori.client",
    "migrate": "dotori.collection",
    "open": "dotori.collection",
    "restore": "dotori.collection",
    "sample_size": "dotori.stats.power",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'dotori' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
