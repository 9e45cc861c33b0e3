"""Parse HTML as a browser does."""

import re
from collections import Counter
from typing import TYPE_CHECKING

from dotori.model.errors import UnreadableFile

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

MAX_DEPTH = 20_000
NESTING = re.compile(
    r"<(/?)(article|aside|blockquote|center|details|div|dl|fieldset|figure|footer|header|main"
    r"|menu|nav|ol|section|table|ul)\b",
    re.IGNORECASE,
)


def parse(markup: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    # The standard's algorithm takes time in the square of the depth, and cannot be interrupted.
    if markup.count("<") > MAX_DEPTH and _nests_too_deep(markup):
        raise UnreadableFile(f"its tags nest more than {MAX_DEPTH:,} deep. Close them.")
    return LexborHTMLParser(markup)


def _nests_too_deep(markup: str) -> bool:
    """An end tag counts only if a tag of its name is open, since the parser drops the others."""
    unclosed: Counter[str] = Counter()
    depth = 0
    for closing, name in NESTING.findall(markup):
        step = -bool(unclosed[name.lower()]) if closing else 1
        unclosed[name.lower()] += step
        if (depth := depth + step) > MAX_DEPTH:
            return True
    return False
