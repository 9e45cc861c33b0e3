"""Decorators that compile a function on first use, and keep the machine code on disk."""

import hashlib
import logging
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from platformdirs import user_cache_path

Function = TypeVar("Function", bound=Callable[..., Any])

log = logging.getLogger("dotori")

# Kernels work in arrays that their callers allocate. That lets them drop Numba's runtime, whose
# atomic reference counts would otherwise be paid at each call of a helper.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and cannot allocate."""
    return kernel_in(cache_folder(function.__module__), function)


def kernel_in(folder: Path, function: Function) -> Function:
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    # Numba reads its cache folder from a global, which the host program may use too.
    theirs = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(folder)
    try:
        compiled.enable_caching()
    except RuntimeError:
        _say_once("No folder can hold Dotori's compiled code. Name one in DOTORI_CACHE_DIR.")
    finally:
        numba.config.CACHE_DIR = theirs
    return cast(Function, compiled)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call, and inline it there."""
    options = {"forceinline": True, "no_cpython_wrapper": True, **_OPTIONS}
    compiled = numba.njit(**options)(function)
    # Numba would compile a copy for each integer constant and each integer width passed.
    template_for = compiled.get_call_template
    compiled.get_call_template = lambda given, named: template_for(
        tuple(map(_widened, given)), named
    )
    return cast(Function, compiled)


def _widened(kind: Any) -> Any:
    return numba.int64 if isinstance(kind, numba.types.Integer) else kind


def cache_folder(module: str) -> Path:
    """Where the kernels of a module's package are cached."""
    root = os.environ.get("DOTORI_CACHE_DIR") or user_cache_path("dotori")
    return Path(root, "kernels", _fingerprint(module.split(".")[1]))


@cache
def _fingerprint(package: str) -> str:
    """Numba's cache misses changes to helpers in other files, and to bounds checking."""
    here = Path(__file__).parent
    mode = (here, sys.version, numba.__version__, numba.config.BOUNDSCHECK)
    digest = hashlib.sha256(repr(mode).encode())
    for path in sorted([*here.glob("*.py"), *(here.parent / package).rglob("*.py")]):
        source = path.read_bytes()
        if path.parent == here or b"dotori.native" in source:
            digest.update(source)
    return f"{package}-{digest.hexdigest()[:16]}"


@cache
def _say_once(message: str) -> None:
    log.warning(message)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the pause. Numba sends this event only when its cache had no answer."""

    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("dotori."):
            _say_once("Compiling Dotori's kernels for this machine. This happens once.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _Announcer())
