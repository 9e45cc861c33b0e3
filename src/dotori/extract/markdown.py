"""Markdown as GitHub shows it, with front matter."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from dotori.extract.dates import iso_date
from dotori.extract.extracted import Extracted, one_line
from dotori.extract.html.layout import Layout
from dotori.extract.html.page import links_of
from dotori.extract.html.parsing import parse

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
MAX_FRONT_MATTER = 2**16
EXPLICIT_ID = re.compile(r"\{ ?#([\w.:-]+) ?\}$")


def extract_markdown(source: str, url: str) -> Extracted:
    stated, body = _split(re.sub(r"\r\n?", "\n", source))
    layout = Layout(parse(_render(body)))
    top_headings = (block.paragraph.heading for block in layout.blocks if block.box.tag == "h1")
    opening = layout.blocks[0].paragraph.heading if layout.blocks else None
    return Extracted.of(
        "markdown",
        (block.paragraph for block in layout.blocks),
        title=_first(stated, "title") or opening or next(top_headings, None),
        description=_first(stated, "description", "summary"),
        language=re.split("[-_]", _first(stated, "lang", "language") or "")[0].lower() or None,
        date=iso_date(_first(stated, "date", "published")),
        modified=iso_date(_first(stated, "lastmod", "updated", "modified", "last_modified_at")),
        links=links_of(layout, url),
    )


def _split(source: str) -> tuple[dict[str, Any], str]:
    """The front matter and the rest. What does not parse as front matter stays text."""
    import tomllib

    import yaml

    if not (match := FRONT_MATTER.match(source[:MAX_FRONT_MATTER])):
        return {}, source
    fence, matter = match.groups()
    try:
        # The base loader keeps every value a string, so "lang: no" is not False.
        stated = tomllib.loads(matter) if fence == "+++" else yaml.load(matter, yaml.BaseLoader)
    except (ValueError, RecursionError, yaml.YAMLError):
        return {}, source
    return (stated, source[match.end() :]) if isinstance(stated, dict) else ({}, source)


def _first(stated: dict[str, Any], *keys: str) -> str | None:
    for key in keys:
        if (value := stated.get(key)) and not isinstance(value, list | dict):
            return one_line(str(value))
    return None


def _render(source: str) -> str:
    parser = _parser()
    tokens = parser.parse(source)
    taken: Counter[str] = Counter()
    for opening, inline in pairwise(tokens):
        if opening.type != "heading_open" or not inline.children:
            continue
        last = inline.children[-1]
        if last.type == "text" and (explicit := EXPLICIT_ID.search(last.content)):
            last.content = last.content[: explicit.start()]
            opening.attrSet("id", explicit.group(1))
            continue
        words = (part.content for part in inline.children if part.type in ("text", "code_inline"))
        slug = re.sub(r"[^\w\- ]", "", one_line("".join(words)).lower()).replace(" ", "-")
        opening.attrSet("id", f"{slug}-{taken[slug]}" if taken[slug] else slug)
        taken[slug] += 1
    html: str = parser.renderer.render(tokens, parser.options, {})
    return html


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])
