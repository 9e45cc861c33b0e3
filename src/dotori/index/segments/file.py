"""A file of named arrays, mapped into memory.

It starts with the length of a JSON header, then that header, then the arrays. The manifest holds
the header's checksum, and the header holds each array's. An array is checked when it is first
asked for, so opening costs the same at any size.
"""

import mmap
import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import DTypeLike, NDArray
from xxhash import xxh3_64_hexdigest

from dotori.model.errors import StorageError

_ALIGNMENT = 64
_LENGTH_BYTES = 8


class DamagedIndex(Exception):
    """An index file is missing or wrong. The collection answers by rebuilding the index."""


class FileEntry(NamedTuple):
    """What the manifest knows of a file."""

    name: str
    size: int
    checksum: str


def write_file(
    folder: Path, suffix: str, facts: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> FileEntry:
    places, offset = {}, 0
    for name, array in arrays.items():
        checksum = xxh3_64_hexdigest(array.view(np.uint8).data)
        places[name] = (array.dtype.str, offset, array.nbytes, checksum)
        offset = _aligned(offset + array.nbytes)
    header = orjson.dumps({"facts": facts, "arrays": places})
    path = folder / f"{secrets.token_hex(8)}.{suffix}"
    try:
        with path.open("xb") as file:
            file.write(len(header).to_bytes(_LENGTH_BYTES, "little") + header)
            for array in arrays.values():
                file.write(bytes(_aligned(file.tell()) - file.tell()))
                file.write(array.view(np.uint8).data)
            file.flush()
            os.fsync(file.fileno())
            return FileEntry(path.name, file.tell(), xxh3_64_hexdigest(header))
    except BaseException:
        # On a full disk, half a file would hold on to the last of the space.
        path.unlink(missing_ok=True)
        raise


class ArrayFile:
    def __init__(self, folder: Path, entry: FileEntry) -> None:
        self._name = entry.name
        try:
            with (folder / entry.name).open("rb") as file:
                if os.fstat(file.fileno()).st_size != entry.size:
                    raise DamagedIndex(f"{entry.name} has the wrong size")
                self._bytes = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        except FileNotFoundError:
            raise DamagedIndex(f"{entry.name} is missing") from None
        except OSError as error:
            raise StorageError(
                f"{folder / entry.name} cannot be read: {error.strerror}."
            ) from error
        length = int.from_bytes(self._bytes[:_LENGTH_BYTES], "little")
        header = orjson.loads(self._checked(_LENGTH_BYTES, length, entry.checksum))
        self.facts: dict[str, Any] = header["facts"]
        self._places: dict[str, tuple[str, int, int, str]] = header["arrays"]
        self._start = _aligned(_LENGTH_BYTES + length)

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def array(self, name: str, record_type: DTypeLike | None = None) -> NDArray[Any]:
        dtype, offset, size, checksum = self._places[name]
        content = self._checked(self._start + offset, size, checksum)
        return np.frombuffer(content, dtype if record_type is None else record_type)

    def verify(self) -> None:
        for name in self._places:
            self.array(name)

    def _checked(self, offset: int, size: int, checksum: str) -> memoryview:
        content = self._bytes[offset : offset + size]
        if xxh3_64_hexdigest(content) != checksum:
            raise DamagedIndex(f"{self._name} fails its checksum")
        return content


def _aligned(offset: int) -> int:
    return -(-offset // _ALIGNMENT) * _ALIGNMENT
