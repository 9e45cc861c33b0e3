"""Write the best passage of a text as HTML in which only <mark> is markup."""

import re
from collections.abc import Sequence
from html import escape
from operator import itemgetter

Mark = tuple[int, int, int]
"""A start, an end, and which of the query's terms and phrases matched there."""

SNIPPET_LENGTH = 240
"""A text of up to this many characters is shown whole."""

_CONTEXT = 60
RUN_LENGTH = SNIPPET_LENGTH - _CONTEXT
"""The most characters that the marks which a snippet is chosen for may span."""

# No stored text has a lone surrogate, so these can stand for the tags while all else is escaped.
_OPEN, _CLOSE = "\ud800", "\ud801"
_SENTENCE_START = re.compile(r"[.!?。]\s+|\n\s*")
_SPACE = re.compile(r"\s")
_LAST_SPACE = re.compile(r".*\s", re.DOTALL)


def snippet(text: str, marks: Sequence[Mark], best: Sequence[Mark]) -> str:
    start, end = (0, len(text)) if len(text) <= SNIPPET_LENGTH else _passage(text, best)
    passage, pieces, at = text[:end], ["… " if start else ""], start
    for mark_start, mark_end in merged(marks):
        if mark_end > start and mark_start < end:
            mark_start = max(mark_start, start)
            pieces += passage[at:mark_start], _OPEN, passage[mark_start:mark_end], _CLOSE
            at = mark_end
    pieces += passage[at:], " …" if end < len(text) else ""
    return escape("".join(pieces)).replace(_OPEN, "<mark>").replace(_CLOSE, "</mark>")


def _passage(text: str, best: Sequence[Mark]) -> tuple[int, int]:
    """Start at a sentence if one starts shortly before, and otherwise cut between words."""
    first, last = best[0][0], max(map(itemgetter(1), best))
    start = max(min(first - _CONTEXT, len(text) - SNIPPET_LENGTH), 0)
    if start:
        cut = _SENTENCE_START.search(text, start, first) or _SPACE.search(text, start, first)
        start = cut.end() if cut else start
    end = min(start + SNIPPET_LENGTH, len(text))
    if end < len(text) and (cut := _LAST_SPACE.match(text, last, end + 1)):
        end = cut.end() - 1
    return start, end


def merged(marks: Sequence[Mark]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for start, end, _ in marks:
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans
