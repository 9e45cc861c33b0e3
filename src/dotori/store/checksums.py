"""Documents and settings bring their own checksums, which is faster in bulk than `guards.py`."""

from typing import Any

from xxhash import xxh32_intdigest

from dotori.model.errors import StorageError

checksum_of = xxh32_intdigest
"""Of some bytes and their row's number, so that they cannot pass for another row's."""


class DamagedRow(StorageError):
    def __init__(self, what: str, other_way: str = "") -> None:
        way_out = f"Restore the collection from a backup{other_way and f', or {other_way}'}."
        super().__init__(f"{what} is damaged. {way_out}")


def is_intact(content: Any, number: Any, checksum: Any) -> bool:
    """Damage may also change the type of a value."""
    try:
        return bool(checksum_of(content, number) == checksum)
    except TypeError:
        return False
