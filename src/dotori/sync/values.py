"""A database's values as a document holds them. Polling and replication both come through here."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from json import loads
from typing import Any

from sqlalchemy.types import JSON, Boolean, DateTime, TypeEngine

from dotori.model.documents import as_id
from dotori.model.errors import InvalidDocument

BYTES = bytes, bytearray, memoryview

_INTEGERS = range(-(2**63), 2**64)


def as_json(value: Any) -> Any:
    """None stands for NULL, and for what JSON cannot hold: bytes, NaN and infinity."""
    match value:
        case None | str() | bool():
            return value
        case int():
            return value if value in _INTEGERS else str(Decimal(value))
        case float():
            return value if math.isfinite(value) else None
        case Decimal():
            is_whole = value.is_finite() and value == value.to_integral_value()
            return as_json(int(value) if is_whole else float(value))
        case datetime() if value.tzinfo:
            # The driver's zone is the session's, which another user or server may not share.
            with suppress(OverflowError):
                value = value.astimezone(UTC)
            return value.isoformat()
        case date() | time():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
        case Mapping():
            return {str(name): as_json(inner) for name, inner in value.items()}
        case list() | tuple():
            return [as_json(item) for item in value]
    return None if isinstance(value, BYTES) else str(value)


def id_of(key: Sequence[Any], prefix: str = "") -> str:
    """A key of several columns gives "7:2", in which a part's own ":" and "%" are escaped."""
    parts = list(map(_key_text, key))
    if len(parts) > 1:
        parts = [part.replace("%", "%25").replace(":", "%3A") for part in parts]
    return as_id(prefix + ":".join(parts))


def _key_text(value: Any) -> str:
    if isinstance(value, BYTES):
        return value.hex()
    if isinstance(value, Decimal) and value != value.to_integral_value():
        return f"{value:f}".rstrip("0")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if (plain := as_json(value)) in (None, ""):
        raise InvalidDocument("its id is empty. Fill it in, or name another with --id-field.")
    return str(plain)


def reader_for(declared: TypeEngine[Any]) -> Callable[[Any], Any] | None:
    """SQLite and MySQL hand out some types as text or numbers. A value that misfits stays."""
    if isinstance(declared, JSON):
        return _parsed_by(loads)
    if isinstance(declared, DateTime):
        return _parsed_by(datetime.fromisoformat)
    if isinstance(declared, Boolean):
        return lambda value: bool(value) if value in (0, 1) else value
    return None


def _parsed_by(parse: Callable[[str], Any]) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        with suppress(ValueError):
            return parse(value) if isinstance(value, str) else value
        return value

    return read
