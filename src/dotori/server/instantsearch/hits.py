"""A hit as Algolia gives it: the document, and beside it a twin with the matches marked."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache
from html import escape
from typing import Any

from dotori.model.documents import UNINDEXED, Document
from dotori.results import Hit
from dotori.results.marks import FieldMatch
from dotori.results.snippets import merged
from dotori.server.instantsearch.requests import Search

SNIPPET_WORDS = 10
"""Where a request names a field with no count."""

Span = tuple[int, int]

_WORD = re.compile(r"\S{1,40}")


def hit_of(hit: Hit, search: Search) -> dict[str, Any]:
    highlighter = hit._page.highlighter
    counts = dict(map(_with_count, search.attributes_to_snippet))

    @cache
    def match_in(field: str, text: str) -> FieldMatch | None:
        return highlighter.matches([{field: text}])[0].get(field) if highlighter else None

    def highlight(field: str, text: str) -> dict[str, Any]:
        spans = merged(match.marks) if (match := match_in(field, text)) else []
        words = list(dict.fromkeys(text[start:end].lower() for start, end in spans))
        return _described(marked(text, spans, search), match) | {"matchedWords": words}

    def snippet(field: str, text: str) -> dict[str, Any]:
        match = match_in(field, text)
        count = counts[max((name for name in counts if _covers(name, field)), key=len)]
        start, end = _around(text, match.start if match else 0, count)
        spans = [(a - start, b - start) for a, b in merged(match.marks if match else [])]
        inside = [(max(a, 0), b) for a, b in spans if b > 0 and a < end - start]
        dots = search.snippet_ellipsis_text
        value = marked(text[start:end], inside, search)
        return _described(f"{dots} " * (start > 0) + value + f" {dots}" * (end < len(text)), match)

    document = {name: value for name, value in hit.document.items() if name not in UNINDEXED}
    ours = {name: getattr(hit, name) for name in ("score", "url", "reason", "sponsored")}
    return _chosen(document, search.attributes_to_retrieve) | {
        "objectID": hit.id,
        "_highlightResult": _twin(_chosen(document, search.attributes_to_highlight), highlight),
        "_snippetResult": _twin(_chosen(document, list(counts)), snippet),
        "_dotori": ours,
    }


def marked(text: str, spans: Sequence[Span], search: Search) -> str:
    """InstantSearch asks for tags that are not HTML, and then escapes the text itself."""
    before, after = search.highlight_pre_tag, search.highlight_post_tag
    plain = escape if "<" in before else str
    pieces, at = [], 0
    for start, end in spans:
        pieces += [plain(text[at:start]), before, plain(text[start:end]), after]
        at = end
    return "".join([*pieces, plain(text[at:])])


def _described(value: str, match: FieldMatch | None) -> dict[str, Any]:
    return {"value": value, "matchLevel": "full" if match else "none"}


def _with_count(attribute: str) -> tuple[str, int]:
    counted = re.fullmatch(r"(.*):([1-9]\d{0,5})", attribute)
    return (counted[1], int(counted[2])) if counted else (attribute, SNIPPET_WORDS)


def _around(text: str, place: int, count: int) -> Span:
    """`count` words, of which about a third come before a place."""
    reach = 100 * count
    words = [word.span() for word in _WORD.finditer(text, max(place - reach, 0), place + reach)]
    if len(words) <= count and len(text) <= reach:
        return 0, len(text)
    here = bisect_right(words, place, key=lambda word: word[0]) - 1
    first = max(min(here - count // 3, len(words) - count), 0)
    shown = words[first : first + count] or [(0, 0)]
    return shown[0][0], shown[-1][1]


def _covers(name: str, field: str) -> bool:
    return name in ("*", field) or field.startswith(f"{name}.")


def _chosen(document: Document, names: Sequence[str], prefix: str = "") -> Document:
    """The named fields. "*" names all, and a minus before a name leaves that one out."""
    if list(names) == ["*"]:
        return document
    chosen = {}
    for name, value in document.items():
        field = prefix + name
        if f"-{field}" in names:
            continue
        if isinstance(value, dict):
            if inner := _chosen(value, names, f"{field}."):
                chosen[name] = inner
        elif any(_covers(each, field) for each in names):
            chosen[name] = value
    return chosen


def _twin(value: Any, describe: Callable[[str, str], Any], field: str = "") -> Any:
    if isinstance(value, dict):
        return {
            name: _twin(inner, describe, f"{field}.{name}" if field else name)
            for name, inner in value.items()
            if inner is not None
        }
    if isinstance(value, list):
        return [_twin(item, describe, field) for item in value if item is not None]
    return describe(field, label_of(value))


def label_of(value: object) -> str:
    """As JavaScript would write it."""
    if isinstance(value, str):
        return value
    return str(value).lower().removesuffix(".0")
