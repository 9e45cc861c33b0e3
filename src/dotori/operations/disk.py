"""Write files so that a crash leaves either the whole or nothing."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from dotori.model.errors import StorageError


@contextmanager
def explained(failure: str) -> Iterator[None]:
    """Turn the system's refusal into an error that says what to check."""
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"{failure}: {error.strerror or error}. Check the path, its permissions, "
            "and that the disk has free space."
        ) from error


@contextmanager
def scratch(folder: Path) -> Iterator[Path]:
    """An empty folder. Its name is fixed, so the next run clears what a killed one left."""
    remove(folder)
    folder.mkdir(mode=0o700, parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def durable(path: Path) -> Iterator[IO[bytes]]:
    """A new file that is on disk when the block ends."""
    with path.open("wb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def move(source: Path, target: Path) -> None:
    source.replace(target)
    sync_folder(target.parent)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        with suppress(FileNotFoundError):
            path.unlink()


def sync_folder(folder: Path) -> None:
    """Put a folder's list of names on disk."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
