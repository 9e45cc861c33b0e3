"""Measure before writing JSON. orjson asks for eightfold room, and crashes if that is refused."""

from collections.abc import Iterable
from typing import Any

_SHORT = 4_096
_LEVELS = 256
"""orjson itself refuses what nests deeper."""


def room_after(values: Iterable[Any], room: int, levels: int = _LEVELS) -> int:
    """The most bytes that can be left once some values are written. It stops below zero."""
    for value in values:
        if (kind := type(value)) is str:
            is_long = len(value) > _SHORT and len(value) <= room and not value.isascii()
            room -= len(value.encode(errors="replace")) if is_long else len(value)
        elif kind is dict or kind is list or kind is tuple:
            if not levels:
                raise RecursionError
            if (room := room - len(value)) < 0:
                break
            room = room_after(value.values() if kind is dict else value, room, levels - 1)
    return room
