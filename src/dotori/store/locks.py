"""Locks that every process of a collection respects, and that end with whoever holds them."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Protocol

from filelock import FileLock

from dotori.store.cluster import cluster_of


class Lock(Protocol):
    """A thread that holds it may take it again."""

    @property
    def is_locked(self) -> bool:
        """Whether it is held here."""

    def acquire(self, *, blocking: bool = True) -> AbstractContextManager[Any]:
        """Raises `filelock.Timeout` if it may not block. The result releases it on exit."""

    def release(self) -> None: ...

    def __enter__(self) -> Any: ...

    def __exit__(self, kind: Any, error: Any, traceback: Any, /) -> None: ...


def lock_of(folder: Path, name: str) -> Lock:
    if cluster := cluster_of(folder):
        from dotori.store.postgres import AdvisoryLock

        return AdvisoryLock(cluster, name)
    return FileLock(folder / f"{name}.lock")


def is_lost(lock: Lock) -> bool:
    """Of a lock that was taken, from any thread. A machine that is cut off loses its locks."""
    return not isinstance(lock, FileLock) and not lock.is_locked
