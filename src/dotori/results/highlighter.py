"""Show where a document matched: its highlights, its section and its lines."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any
from urllib.parse import quote

from dotori.analysis import Analyzer
from dotori.model.conditions import Phrase
from dotori.model.documents import LINKS, SECTIONS, TEXT, UNINDEXED, Document, leaves
from dotori.model.lazy import lazy
from dotori.results.marks import FieldMatch, Marker

MAX_HIGHLIGHTED_LENGTH = 1_000_000
"""Of one value. A match further in finds the document, and is not shown."""
MAX_LINES = 20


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
        self._named = {phrase.slots[0][0].field for phrase in sought}
        self._markers: dict[str, Marker | None] = {}

    def matches(self, documents: Sequence[Document]) -> list[dict[str, FieldMatch]]:
        """For each document, the fields that matched. Of a list, the item that matched best."""
        values = [
            (place, field, text)
            for place, document in enumerate(documents)
            for field, text in _texts(document)
            if self._marker(field)
        ]
        texts: dict[Any, list[str]] = defaultdict(list)
        for _, field, text in values:
            texts[self._markers[field]].append(text)
        marked = {m: iter(m.matches(them, MAX_HIGHLIGHTED_LENGTH)) for m, them in texts.items()}
        found: list[dict[str, FieldMatch]] = [{} for _ in documents]
        for place, field, _ in values:
            match, others = next(marked[self._markers[field]]), found[place]
            if match and (field not in others or match.score > others[field].score):
                others[field] = match
        return found

    def _marker(self, field: str) -> Marker | None:
        if field not in self._markers:
            searched = field not in (LINKS, "id") and self._field_weight(field) > 0
            if field in self._named:
                self._markers[field] = self._marking({field, None} if searched else {field})
            else:
                self._markers[field] = self._for_any_field if searched else None
        return self._markers[field]

    @lazy
    def _for_any_field(self) -> Marker | None:
        return self._marking({None})

    def _marking(self, fields: set[str | None]) -> Marker | None:
        sought = [each for each in enumerate(self._sought) if each[1].slots[0][0].field in fields]
        return Marker(self._analyzer, sought, self._weights) if sought else None


def _texts(document: Document) -> list[tuple[str, str]]:
    """The texts among what `flatten` gives. Most fields are flat, and need no generator."""
    found = []
    for name, value in document.items():
        if name in UNINDEXED:
            continue
        if isinstance(value, str):
            found.append((name, value))
        elif isinstance(value, (dict, list)):
            found += [(field, leaf) for field, leaf in leaves(name, value) if isinstance(leaf, str)]
    return found


def section_link(url: str, document: Document, matches: dict[str, FieldMatch]) -> str:
    """The address of the section that holds the best passage, if the page has sections."""
    sections: Any = document.get(SECTIONS)
    if TEXT not in matches or not isinstance(sections, list) or "#" in url:
        return url
    sections = [s for s in sections if isinstance(s, dict) and isinstance(s.get("start"), int)]
    place = bisect_right(sections, matches[TEXT].start, key=lambda s: s["start"])
    fragment = sections[place - 1].get("fragment") if place else None
    return f"{url}#{quote(str(fragment), safe='=:/@!$&*+,;%')}" if fragment else url


def line_numbers(document: Document, matches: dict[str, FieldMatch]) -> list[int]:
    """The lines of a source file that matched. Those with the most of the query come first."""
    if document.get("type") != "code" or TEXT not in matches:
        return []
    text, marks, _, _ = matches[TEXT]
    sought_by_line: dict[int, set[int]] = defaultdict(set)
    line, counted = 1, 0
    for start, _, sought in marks:
        line, counted = line + text.count("\n", counted, start), start
        sought_by_line[line].add(sought)
    return sorted(sought_by_line, key=lambda line: -len(sought_by_line[line]))[:MAX_LINES]
