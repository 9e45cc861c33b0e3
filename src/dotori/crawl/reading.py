"""Turn a page's bytes into its document, its links and its digests."""

import re

import orjson
from xxhash import xxh3_128_hexdigest

from dotori.crawl.fetching import Reply
from dotori.crawl.logins import is_login_page, leads_to_login
from dotori.crawl.outcomes import LOGIN, NOINDEX, Outcome, Read, Redirect, Unusable
from dotori.crawl.robots import header_directives
from dotori.crawl.traps import shape_of
from dotori.crawl.urls import normalized, resolved
from dotori.extract import Extracted, extract_html, extract_pdf
from dotori.model.documents import encode
from dotori.store.frontier import Page

MAX_LINKS = 50_000
REFRESH_TEXT = 500
"""A page with a meta refresh and less text than this is only a redirect."""

_HTML = ("text/html", "application/xhtml+xml", "")
_PDF = ("application/pdf", "application/x-pdf")
_DOWNLOAD = ("application/octet-stream", "binary/octet-stream")
_CANONICAL = re.compile(r"<([^<>]*)>[^<]*?;\s*rel=\"?canonical", re.IGNORECASE)


def may_be_page(media_type: str, url: str) -> bool:
    return media_type in _HTML + _PDF or (media_type in _DOWNLOAD and ".pdf" in url.lower())


def read(url: str, depth: int, reply: Reply) -> Outcome:
    """The page is reported as added. The caller knows whether it was there before."""
    try:
        if reply.media_type in _HTML and not reply.body.startswith(b"%PDF-"):
            extracted = extract_html(reply.body, url, reply.charset)
        else:
            extracted = extract_pdf(reply.body, url)
        document = extracted.document(url, url)
        _, body = encode(document)
    except Exception as error:  # Whatever one page does to a parser, the crawl goes on.
        return Unusable("unreadable", str(error).removeprefix(f"{url}: "))
    if is_login_page(url, extracted):
        return LOGIN
    refresh = normalized(extracted.refresh or "")
    if refresh and refresh != url and len(extracted.text) < REFRESH_TEXT:
        return LOGIN if leads_to_login(url, refresh) else Redirect(refresh, permanent=False)

    directives = header_directives(reply.headers.getall("X-Robots-Tag", []))
    links = [] if extracted.nofollow or "nofollow" in directives else _links(url, extracted)
    canonical = normalized(extracted.canonical or _canonical_header(url, reply) or "")
    content = f"{extracted.title or ''}\n{extracted.text}"
    page = Page(
        url=url,
        depth=depth,
        etag=_validator(reply, "ETag"),
        last_modified=_validator(reply, "Last-Modified"),
        digest=xxh3_128_hexdigest(body + orjson.dumps(links)),
        fingerprint=xxh3_128_hexdigest(content.encode()),
        shape=shape_of(url, content),
        canonical=canonical,
        links=links,
    )
    if extracted.noindex or "noindex" in directives:
        return Read(page, unwanted=NOINDEX)
    if content.isspace():
        return Read(page, unwanted=Unusable("no text (it may need JavaScript)"))
    return Read(page, "added", document)


def _links(url: str, extracted: Extracted) -> list[tuple[str, str]]:
    links = (
        (normalized(link.url.partition("#")[0]), link.text)
        for link in extracted.links
        if not link.nofollow
    )
    distinct = dict.fromkeys((target, text) for target, text in links if target and target != url)
    return list(distinct)[:MAX_LINKS]


def _canonical_header(url: str, reply: Reply) -> str | None:
    declared = _CANONICAL.search(",".join(reply.headers.getall("Link", [])))
    return declared and resolved(declared[1], url)


def _validator(reply: Reply, name: str) -> str | None:
    value = reply.headers.get(name)
    return value if value and value.isprintable() else None
