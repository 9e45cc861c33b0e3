"""The words in a column's name, and the column that a user means by one."""

import re
import unicodedata
from collections.abc import Sequence

from dotori.model.errors import did_you_mean

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_A-Za-z]+")


def words_of(name: str) -> list[str]:
    """movieId, movie_id and "Movie ID" all give movie and id."""
    return [word.lower() for word in _WORD.findall(unicodedata.normalize("NFKC", name))]


def find_column(name: str | None, columns: Sequence[str]) -> str | None:
    """The column of that name, or else one that differs from it only by case or padding."""
    if name in columns:
        return name
    return next((column for column in columns if is_named(column, name)), None)


def is_named(column: str, name: str | None) -> bool:
    return name is not None and column.strip().casefold() == name.casefold()


def hint(name: str, known: Sequence[str]) -> str:
    """A sentence to end a message with: the closest known name, or else the first of them all."""
    return did_you_mean(name, known) or f" It has: {', '.join(known[:30]) or 'none'}."
