"""Show where a document matched: its highlights, its section and its lines."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote

from dotori.analysis import Analyzer
from dotori.model.conditions import Phrase
from dotori.model.documents import LINKS, SECTIONS, TEXT, Document, flatten
from dotori.results.marks import Mark, find_marks
from dotori.results.snippets import best_marks, snippet

MAX_HIGHLIGHTED_LENGTH = 1_000_000
"""Of one value. A match further in finds the document, and is not shown."""
MAX_LINES = 20


class FieldMatch(NamedTuple):
    text: str
    marks: Sequence[Mark]
    best: Sequence[Mark]
    score: float

    @property
    def html(self) -> str:
        return snippet(self.text, self.marks, self.best)


class Highlighter:
    def __init__(
        self,
        analyzer: Analyzer,
        sought: Sequence[Phrase],
        weights: Sequence[float],
        field_weight: Callable[[str], float],
    ) -> None:
        self._analyzer = analyzer
        self._sought = sought
        self._weights = weights
        self._field_weight = field_weight

    def matches(self, document: Document) -> dict[str, FieldMatch]:
        """Each field that matched. Of a list, the item that matched best."""
        found: dict[str, FieldMatch] = {}
        for field, value in flatten(document):
            if not isinstance(value, str) or not (sought := self._sought_in(field)):
                continue
            if marks := find_marks(self._analyzer, value[:MAX_HIGHLIGHTED_LENGTH], sought):
                score, best = best_marks(marks, self._weights)
                if field not in found or score > found[field].score:
                    found[field] = FieldMatch(value, marks, best, score)
        return found

    def _sought_in(self, field: str) -> list[tuple[int, Phrase]]:
        searched = field not in (LINKS, "id") and self._field_weight(field) > 0
        return [
            (number, phrase)
            for number, phrase in enumerate(self._sought)
            if (named := phrase.slots[0][0].field) == field or (named is None and searched)
        ]


def section_link(url: str, document: Document, matches: dict[str, FieldMatch]) -> str:
    """The address of the section that holds the best passage, if the page has sections."""
    sections: Any = document.get(SECTIONS)
    if TEXT not in matches or not isinstance(sections, list) or "#" in url:
        return url
    sections = [s for s in sections if isinstance(s, dict) and isinstance(s.get("start"), int)]
    place = bisect_right(sections, matches[TEXT].best[0].start, key=lambda s: s["start"])
    fragment = sections[place - 1].get("fragment") if place else None
    return f"{url}#{quote(str(fragment), safe='=:/@!$&*+,;%')}" if fragment else url


def line_numbers(document: Document, matches: dict[str, FieldMatch]) -> list[int]:
    """The lines of a source file that matched. Those with the most of the query come first."""
    if document.get("type") != "code" or TEXT not in matches:
        return []
    text, marks, _, _ = matches[TEXT]
    sought_by_line: dict[int, set[int]] = defaultdict(set)
    line, counted = 1, 0
    for mark in marks:
        line, counted = line + text.count("\n", counted, mark.start), mark.start
        sought_by_line[line].add(mark.sought)
    return sorted(sought_by_line, key=lambda line: -len(sought_by_line[line]))[:MAX_LINES]
