"""From the bytes of a web page to all that is extracted from it."""

from functools import cache, partial

from dotori.extract.extracted import Extracted, Link, Paragraph
from dotori.extract.html.content import main_boxes, without_furniture
from dotori.extract.html.layout import Layout
from dotori.extract.html.metadata import Metadata
from dotori.extract.html.parsing import parse
from dotori.extract.urls import resolve

UNVOUCHED = frozenset({"nofollow", "sponsored", "ugc"})


def extract_html(content: bytes, url: str, charset: str | None = None) -> Extracted:
    """Read a page. `charset` is the one in its Content-Type header."""
    from w3lib.encoding import html_to_unicode

    _, markup = html_to_unicode(charset and f"text/html; charset={charset}", content)
    tree = parse(markup)
    metadata = Metadata(tree, url)
    layout = Layout(tree)
    is_article = metadata.is_article
    content_boxes = without_furniture(layout, is_article)
    main = main_boxes(layout, content_boxes, is_article)
    top_headings = [
        block.paragraph.heading
        for block in layout.blocks
        if block.box.tag == "h1" and block.box in content_boxes
    ]
    # An article's headline stands outside its body, and may differ from its <title>.
    paragraphs = [Paragraph("", heading=heading) for heading in top_headings[:1]]
    paragraphs += [block.paragraph for block in layout.blocks if block.box in main]
    return Extracted.of(
        "html",
        paragraphs,
        title=metadata.title(top_headings),
        description=metadata.description,
        language=metadata.language,
        date=metadata.published,
        modified=metadata.modified,
        links=links_of(layout, metadata.base),
        canonical=metadata.canonical,
        refresh=metadata.refresh,
        noindex=not metadata.robots.isdisjoint({"noindex", "none"}),
        nofollow=not metadata.robots.isdisjoint({"nofollow", "none"}),
        has_password_field=metadata.has_password_field,
    )


def links_of(layout: Layout, base: str) -> list[Link]:
    resolved = cache(partial(resolve, base))
    return [
        Link(url, text, not UNVOUCHED.isdisjoint(rel.lower().split()))
        for href, text, rel in layout.references
        if (url := resolved(href))
    ]
