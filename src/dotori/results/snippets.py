"""Choose the best passage of a text, and write it as HTML in which only <mark> is markup."""

import re
from collections import Counter
from collections.abc import Sequence
from html import escape

from dotori.results.marks import Mark

SNIPPET_LENGTH = 240
"""A text of up to this many characters is shown whole."""

_CONTEXT = 60
_SENTENCE_START = re.compile(r"[.!?。]\s+|\n\s*")
_SPACE = re.compile(r"\s")


def best_marks(marks: Sequence[Mark], weights: Sequence[float]) -> tuple[float, Sequence[Mark]]:
    """The weightiest run of marks that fits in a snippet. Repeats of a word count for little."""
    best: tuple[float, int, int] = (-1.0, 0, 0)
    inside = Counter[int]()
    end = 0
    for first, mark in enumerate(marks):
        limit = mark.start + SNIPPET_LENGTH - _CONTEXT
        while end < len(marks) and (end == first or marks[end].end <= limit):
            inside[marks[end].sought] += 1
            end += 1
        score = sum(weights[sought] * (1.25 - 0.25 / n) for sought, n in inside.items() if n)
        if score > best[0]:
            best = score, first, end
        inside[mark.sought] -= 1
    return best[0], marks[best[1] : best[2]]


def snippet(text: str, marks: Sequence[Mark], best: Sequence[Mark]) -> str:
    start, end = _passage(text, best[0].start, max(mark.end for mark in best))
    pieces = ["… " if start else ""]
    at = start
    for mark_start, mark_end in merged(marks):
        if mark_end > start and mark_start < end:
            mark_start, mark_end = max(mark_start, start), min(mark_end, end)
            marked = escape(text[mark_start:mark_end])
            pieces += [escape(text[at:mark_start]), f"<mark>{marked}</mark>"]
            at = mark_end
    return "".join([*pieces, escape(text[at:end]), " …" if end < len(text) else ""])


def _passage(text: str, first: int, last: int) -> tuple[int, int]:
    """Start at a sentence if one starts shortly before, and otherwise cut between words."""
    if len(text) <= SNIPPET_LENGTH:
        return 0, len(text)
    start = max(min(first - _CONTEXT, len(text) - SNIPPET_LENGTH), 0)
    if start:
        cut = _SENTENCE_START.search(text, start, first) or _SPACE.search(text, start, first)
        start = cut.end() if cut else start
    end = min(start + SNIPPET_LENGTH, len(text))
    if end < len(text):
        end = max((space.start() for space in _SPACE.finditer(text, last, end + 1)), default=end)
    return start, end


def merged(marks: Sequence[Mark]) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for start, end, _ in marks:
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans
