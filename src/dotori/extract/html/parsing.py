"""Parse HTML as a browser does."""

import re
from itertools import accumulate
from typing import TYPE_CHECKING

from dotori.model.errors import UnreadableFile

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

MAX_DEPTH = 20_000
NESTING = re.compile(
    r"<(/?)(?:article|aside|blockquote|center|details|div|dl|fieldset|figure|footer|header|main"
    r"|menu|nav|ol|section|table|ul)\b",
    re.IGNORECASE,
)


def parse(markup: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborHTMLParser

    # The standard's algorithm takes time in the square of the depth, and cannot be interrupted.
    if markup.count("<") > MAX_DEPTH:
        depths = accumulate(-1 if closing else 1 for closing in NESTING.findall(markup))
        if max(depths, default=0) > MAX_DEPTH:
            raise UnreadableFile(f"its tags nest more than {MAX_DEPTH:,} deep. Close them.")
    return LexborHTMLParser(markup)
