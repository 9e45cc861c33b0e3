"""Give the memory that merges and loads have freed back to the system."""

import ctypes
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

TRIM_SECONDS = 5

_M_ARENA_MAX = -8


@contextmanager
def returning_memory() -> Iterator[None]:
    """glibc would keep, for each thread, as much as the largest merge on it ever needed."""
    ended = threading.Event()

    def trim(libc: ctypes.CDLL) -> None:
        while not ended.wait(TRIM_SECONDS):
            libc.malloc_trim(0)

    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        # Only the first arena can be trimmed in full.
        libc.mallopt(_M_ARENA_MAX, 1)
        threading.Thread(target=trim, args=[libc], name="dotori-trimmer", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
