"""Cut documents into overlapping passages. No model is needed, so unchanged text loads none."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from dotori.model.documents import SECTIONS, TEXT, Document, flatten

BYTES_PER_TOKEN = 4
"""A subword token covers a little more than this much UTF-8, in English and in Korean alike."""
OVERLAP = 0.2
MAX_PASSAGES = 1_000
"""Of one document. Keywords still search the rest."""
DETAIL_BYTES = 160
"""A value as short as this, such as a brand, rides along with the document's first passage."""

_SENTENCE_START = re.compile(r"(?:[.!?…][\"'”’)\]]*\s|[。！？\n])\s*(?=\S)")
_WORD_START = re.compile(r"\s(?=\S)")
_NO_PROSE = re.compile(r"[\W\d_TZ]*|\w+://\S+")


class Span(NamedTuple):
    """A passage: `text` is `value[start:end]` of a field. A list's value has an item a line."""

    field: str
    start: int
    end: int
    text: str
    heading: str = ""
    fragment: str = ""


class Split(NamedTuple):
    title: str
    details: str
    spans: list[Span]
    fields: set[str]
    """Those that any of this came from."""

    def texts(self) -> list[str]:
        """What a model reads of each passage. The title and heading give it its subject."""
        texts = []
        for number, span in enumerate(self.spans):
            context = dict.fromkeys([self.title, span.heading])
            leading = [part for part in context if not span.text.startswith(part)]
            details = "" if number else self.details
            texts.append("\n".join(filter(None, [*leading, span.text, details])))
        return texts


def split(
    document: Document, title_field: str, is_read: Callable[[str], bool], tokens: int
) -> Split:
    size = tokens * BYTES_PER_TOKEN
    values = _values(document, is_read)
    fields = set(values)
    if not values:
        return Split("", "", [], fields)
    title = values.get(title_field, "")[: size // 8]
    longest = max(values, key=lambda field: (field != title_field, _bytes(values[field])))
    spans: list[Span] = []
    details = []
    for field, value in sorted(values.items(), key=lambda item: item[0] != longest):
        if field == longest or (_bytes(value) > DETAIL_BYTES and value != title):
            passages = _spans(field, value, _sections(document, field), size - _bytes(title))
            spans += islice(passages, MAX_PASSAGES - len(spans))
        elif value != title:
            details.append(value)
    return Split(title, "\n".join(details)[:size], spans, fields)


def sentences(text: str) -> list[str]:
    starts = [0, *(found.end() for found in _SENTENCE_START.finditer(text))]
    return [text[a:b].strip() for a, b in zip(starts, [*starts[1:], None], strict=True)]


def _values(document: Document, is_read: Callable[[str], bool]) -> dict[str, str]:
    """The fields that hold words, and not only numbers, dates or addresses."""
    items: dict[str, list[str]] = {}
    for field, value in flatten(document):
        if isinstance(value, str) and is_read(field):
            items.setdefault(field, []).append(value)
    return {
        field: "\n".join(values)
        for field, values in items.items()
        if not all(map(_NO_PROSE.fullmatch, values))
    }


def _sections(document: Document, field: str) -> list[tuple[int, str, str]]:
    given = document.get(SECTIONS) if field == TEXT else None
    found = [
        (section["start"], str(section.get("heading") or ""), str(section.get("fragment") or ""))
        for section in (given if isinstance(given, list) else [])
        if isinstance(section, dict) and type(section.get("start")) is int and section["start"] >= 0
    ]
    return [(0, "", ""), *sorted(found)]


def _spans(
    field: str, value: str, sections: list[tuple[int, str, str]], size: int
) -> Iterator[Span]:
    """No passage crosses into another section."""
    ends = [*(start for start, _, _ in sections[1:]), len(value)]
    for (offset, heading, fragment), section_end in zip(sections, ends, strict=True):
        section = value[offset:section_end]
        for start, end in _windows(section, size):
            if text := section[start:end].strip():
                first = offset + section.index(text[0], start)
                yield Span(field, first, first + len(text), text, heading, fragment)


def _windows(text: str, size: int) -> Iterator[tuple[int, int]]:
    """Windows of about equal length, cut between sentences, or failing that between words."""
    breaks = [found.end() for found in _SENTENCE_START.finditer(text)]
    start = 0
    while True:
        fitting = len(text[start : start + size].encode()[:size].decode(errors="ignore"))
        left = len(text) - start
        if left <= fitting:
            yield start, len(text)
            return
        overlap = int(fitting * OVERLAP)
        count = -(-(left - overlap) // (fitting - overlap))
        even = (left - overlap) // count + overlap
        end = _cut(text, breaks, start + even * 2 // 3, start + even, start + fitting)
        yield start, end
        start = _cut(text, breaks, end - overlap * 3 // 2, end - overlap, end - overlap // 4 - 1)


def _cut(text: str, breaks: list[int], least: int, ideal: int, most: int) -> int:
    places = breaks[bisect_left(breaks, least) : bisect_right(breaks, most)]
    places = places or [found.end() for found in _WORD_START.finditer(text, least, most + 1)]
    return min(places, key=lambda place: abs(place - ideal), default=ideal)


def _bytes(text: str) -> int:
    return len(text.encode())
