"""From the bytes of a web page to all that is extracted from it."""

from collections.abc import Container
from functools import cache, partial

from dotori.extract.extracted import Extracted, Link
from dotori.extract.html.content import main_boxes
from dotori.extract.html.layout import Box, Layout
from dotori.extract.html.metadata import Metadata
from dotori.extract.urls import resolve

UNVOUCHED = frozenset({"nofollow", "sponsored", "ugc"})


def extract_html(content: bytes, url: str, charset: str | None = None) -> Extracted:
    """Read a page. `charset` is the one in its Content-Type header."""
    from selectolax.lexbor import LexborHTMLParser
    from w3lib.encoding import html_to_unicode

    _, markup = html_to_unicode(charset and f"text/html; charset={charset}", content)
    tree = LexborHTMLParser(markup)
    metadata = Metadata(tree, url)
    layout = Layout(tree)
    main = main_boxes(layout, metadata.is_article)
    return Extracted.of(
        "html",
        (block.paragraph for block in layout.blocks if block.box in main),
        title=metadata.title(layout.top_headings()),
        description=metadata.description,
        language=metadata.language,
        date=metadata.published,
        modified=metadata.modified,
        links=links_of(layout, metadata.base, main),
        canonical=metadata.canonical,
        refresh=metadata.refresh,
        noindex=not metadata.robots.isdisjoint({"noindex", "none"}),
        nofollow=not metadata.robots.isdisjoint({"nofollow", "none"}),
        has_password_field=metadata.has_password_field,
    )


def links_of(layout: Layout, base: str, main: Container[Box]) -> list[Link]:
    resolved = cache(partial(resolve, base))
    return [
        Link(url, text, not UNVOUCHED.isdisjoint(rel.lower().split()), box in main)
        for href, text, rel, box in layout.references
        if (url := resolved(href))
    ]
