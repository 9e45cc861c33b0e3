"""Replies that are short enough for a model's context. `fetch` gives what they leave out."""

import re
from html import unescape
from typing import Any

from dotori.model.documents import ANCHORS, HEADINGS, LINKS, TEXT, UNINDEXED, flatten
from dotori.results import PARTIAL, Hit, Results

SHORT_CHARACTERS = 200
"""A field up to this long is a fact about its document, and a longer one is its text."""
MAX_FACTS = 40
EXCERPT_CHARACTERS = 300
PAGE_CHARACTERS = 20_000

_STRUCTURE = {"id", LINKS, ANCHORS, HEADINGS, *UNINDEXED}


def listing(results: Results) -> dict[str, Any]:
    notes: dict[str, Any] = {"corrected": results.corrected, "facets": _facets(results)}
    notes["warning"] = PARTIAL if results.partial else None
    return {"total": results.total, "results": list(map(_summary, results))} | _given(notes)


def page(hit: Hit, offset: int) -> dict[str, Any]:
    facts, text = _split(hit)
    end = offset + PAGE_CHARACTERS
    return _heading(hit) | {
        "text": text[offset:end],
        "metadata": facts,
        "next_offset": end if end < len(text) else None,
    }


def _summary(hit: Hit) -> dict[str, Any]:
    facts, text = _split(hit)
    if hit.passage:
        about = {"section": hit.passage.section, "text": hit.passage.text}
    else:
        marked = (html for field, html in hit.highlights.items() if _is_text(field, hit, facts))
        excerpt = unescape(re.sub("</?mark>", "", "\n".join(marked)))
        about = {"text": excerpt or text[:EXCERPT_CHARACTERS]}
    return _heading(hit) | _given(about | {"metadata": facts, "reason": hit.reason})


def _heading(hit: Hit) -> dict[str, Any]:
    return {"id": hit.id} | _given({"title": hit.title, "url": hit.url, "sponsored": hit.sponsored})


def _split(hit: Hit) -> tuple[dict[str, Any], str]:
    """Its short fields, and all the others as one text."""
    facts: dict[str, Any] = {}
    texts: list[str] = []
    for name, value in hit.document.items():
        if name in _STRUCTURE or (name in ("title", "url") and isinstance(value, str)):
            continue
        if name == TEXT and isinstance(value, str):
            texts.insert(0, value)
        elif len(str(value)) <= SHORT_CHARACTERS and len(facts) < MAX_FACTS:
            facts[name] = value
        else:
            texts += [f"{field}: {leaf}" for field, leaf in flatten({name: value})]
    return facts, "\n\n".join(texts)


def _is_text(field: str, hit: Hit, facts: dict[str, Any]) -> bool:
    name = field if field in hit.document else field.partition(".")[0]
    return name not in facts and name not in _STRUCTURE and name != "title"


def _facets(results: Results) -> dict[str, list[list[Any]]]:
    return {field: list(map(list, counts.items())) for field, counts in results.facets.items()}


def _given(parts: dict[str, Any]) -> dict[str, Any]:
    return {name: part for name, part in parts.items() if part}
