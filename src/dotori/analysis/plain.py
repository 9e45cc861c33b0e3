"""A short cut through analysis for the ASCII words and codes that most chunks are."""

import re

from dotori.analysis.alphabetic import is_one_case

ORDINARY_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+")

# Possessives, numbers with points, humps and C++ all take the long way.
_PART = r"(?>[A-Z]?[a-z0-9]+(?![A-Z])|[A-Z0-9]+)"
_JOINT = r"(?:[-&_]|\.(?![0-9])|'(?![sS]$))"
_COMPOUND = re.compile(rf"(?=.*[A-Za-z]){_PART}(?:{_JOINT}{_PART})+")
_JOINTS = re.compile(r"[-&_.']")


def plain_spellings(chunk: str) -> tuple[list[str], str | None] | None:
    """The parts of such a chunk, and its joined form if it has several. Otherwise None."""
    if chunk.isalnum():
        return ([chunk.lower()], None) if chunk.isascii() and is_one_case(chunk) else None
    if _COMPOUND.fullmatch(chunk):
        parts = _JOINTS.split(chunk.lower())
        return parts, "".join(parts)
    return None
