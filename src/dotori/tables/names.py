"""The words in a column's name."""

import re
import unicodedata

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W_A-Za-z]+")


def words_of(name: str) -> list[str]:
    """movieId, movie_id and "Movie ID" all give movie and id."""
    return [word.lower() for word in _WORD.findall(unicodedata.normalize("NFKC", name))]
