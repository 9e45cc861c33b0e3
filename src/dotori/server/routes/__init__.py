"""The routes, a module for each resource.

Each module has a `router`. One may also have `service(collections, options)`, a context manager
that the main process is inside for as long as it serves.
"""

from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType


def modules() -> list[ModuleType]:
    return [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
