"""Divide a query into what a model should read, and what only keywords can judge."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dotori.query.syntax import Group, Node, Signed, Text

_PIECES = re.compile(r"[A-Za-z0-9]+(?:[-_./][A-Za-z0-9]+)*")
_CODE = re.compile(r"(?=.*[A-Za-z])(?=.*\d).{4,}|(?:\d[-_./]?){5,}")
_LETTER = re.compile(r"[^\W\d_]")


class Intent(NamedTuple):
    text: str
    """The words without their operators, and without those that are excluded."""
    is_open: bool
    """Whether any part of it may be met by meaning alone."""
    demands: tuple[Node, ...]
    """What a document must satisfy, however close it is in meaning."""
    codes: tuple[Text, ...]
    """To a model, A-1234 and A-1235 mean the same."""


def intent_of(node: Node) -> Intent:
    parts = node.parts if isinstance(node, Group) and node.operator is None else (node,)
    free = " ".join(text.text for part in parts if _is_free(part) for text in _wanted(part))
    demands = tuple(part for part in parts if not _is_free(part))
    codes = tuple(dict.fromkeys(filter(_CODE.fullmatch, _PIECES.findall(free))))
    words = _PIECES.sub(lambda piece: "" if piece[0] in codes else piece[0], free)
    text = " ".join(" ".join(text.text for text in _wanted(node)).split())
    return Intent(text, bool(_LETTER.search(words)), demands, tuple(map(Text, codes)))


def _is_free(node: Node) -> bool:
    match node:
        case Text(field=None, quoted=False, prefix=False):
            return True
        case Group(None | "OR", parts):
            return all(map(_is_free, parts))
    return False


def _wanted(node: Node) -> Iterator[Text]:
    match node:
        case Text():
            yield node
        case Signed(True, part):
            yield from _wanted(part)
        case Group(_, parts):
            for part in parts:
                yield from _wanted(part)
