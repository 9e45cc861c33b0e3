"""What a page says about itself, in its head and its JSON-LD."""

import html
import json
import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from dotori.extract.dates import iso_date
from dotori.extract.extracted import one_line
from dotori.extract.urls import resolve

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

PUBLISHED = (
    *("article:published_time", "datepublished", "dcterms.issued", "dcterms.created"),
    *("dc.date.issued", "dc.date", "citation_publication_date", "pubdate", "date"),
)
MODIFIED = (
    *("article:modified_time", "datemodified", "og:updated_time", "dcterms.modified"),
    "last-modified",
)
PUBLISHED_TIME = "time[itemprop=datePublished], time[pubdate], time.published, article time"
ARTICLE_TYPE = re.compile(r"(?<!Tech)Article|BlogPosting")
REFRESH = re.compile(r"""\s*[\d.]+\s*[;,\s]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
LANGUAGE = re.compile(r"[a-z]{2,3}(?![a-z])")
SITE_SEPARATOR = r"(?:\s*\||\s+[-:·•–—»>/]+\s)"
MAX_TITLE_LENGTH = 500


class Metadata:
    def __init__(self, tree: "LexborHTMLParser", url: str) -> None:
        self._tree = tree
        self._meta = _meta_tags(tree)
        self._subjects = _linked_data(tree)
        self.base = resolve(url, self._attribute("base[href]", "href")) or url
        self.canonical = resolve(self.base, self._attribute("link[rel~=canonical i]", "href"))
        self.robots = set(re.split(r"[\s,;]+", ",".join(self._named("robots", "dotori")).lower()))
        self.has_password_field = tree.css_first("input[type=password i]") is not None

    def title(self, top_headings: list[str]) -> str | None:
        """The page's own name: its <title>, less the site's name where the page tells which."""
        element = self._tree.css_first("title:not(svg title)")
        full = one_line(element.text() if element else "")[:MAX_TITLE_LENGTH]
        site = self._named("og:site_name")
        names = [*self._stated("headline"), *self._named("og:title"), *top_headings]
        names = [name for name in names if name not in site]
        for name in names:
            if full.startswith(name) and re.match(SITE_SEPARATOR, full[len(name) :]):
                return name
        for name in site:
            full = re.sub(rf"(?<=\S){SITE_SEPARATOR}\s*{re.escape(name)}$", "", full)
        if not full or full in site:
            full = next(iter(names), full)
        return full[:MAX_TITLE_LENGTH] or None

    @property
    def description(self) -> str | None:
        found = self._named("description", "og:description") or self._stated("description")
        return next(iter(found), None)

    @property
    def language(self) -> str | None:
        """The language without its region, so that ko and ko-KR filter alike."""
        tags = [self._attribute("html", "lang"), self._attribute("html", "xml:lang")]
        for tag in [*tags, *self._named("content-language", "og:locale")]:
            if tag and (match := LANGUAGE.match(tag.strip().lower())):
                return match.group()
        return None

    @property
    def published(self) -> str | None:
        stated = iso_date(*self._stated("datePublished"), *self._named(*PUBLISHED))
        if stated or len(self._tree.css("article")) > 1:
            return stated
        return iso_date(self._attribute(PUBLISHED_TIME, "datetime"))

    @property
    def modified(self) -> str | None:
        return iso_date(*self._stated("dateModified"), *self._named(*MODIFIED))

    @property
    def refresh(self) -> str | None:
        # One in <noscript> is for browsers without scripts, and leads to a page that says so.
        content = self._attribute("meta[http-equiv=refresh i]:not(noscript meta)", "content")
        match = REFRESH.match(content or "")
        return resolve(self.base, match.group(1)) if match else None

    @property
    def is_article(self) -> bool:
        return (
            "article" in self._named("og:type")
            or bool(self._named("article:published_time"))
            or any(ARTICLE_TYPE.search(str(subject.get("@type"))) for subject in self._subjects)
            or self._tree.css_first("[itemprop=articleBody], .hentry, .h-entry") is not None
        )

    def _attribute(self, selector: str, name: str) -> str | None:
        element = self._tree.css_first(selector)
        return element.attributes.get(name) if element else None

    def _named(self, *names: str) -> list[str]:
        return [content for name in names for content in self._meta.get(name, [])]

    def _stated(self, key: str) -> list[str]:
        values = (subject.get(key) for subject in self._subjects)
        texts = (html.unescape(value) for value in values if isinstance(value, str))
        # JSON can spell half of a surrogate pair, which no store accepts.
        return list(
            filter(None, (one_line(text.encode(errors="ignore").decode()) for text in texts))
        )


def _meta_tags(tree: "LexborHTMLParser") -> dict[str, list[str]]:
    contents: dict[str, list[str]] = {}
    for element in tree.css("meta[content]"):
        attributes = element.attributes
        for key in ("name", "property", "itemprop", "http-equiv"):
            if (name := attributes.get(key)) and (content := one_line(attributes["content"])):
                contents.setdefault(name.strip().lower(), []).append(content)
    return contents


def _linked_data(tree: "LexborHTMLParser") -> list[dict[str, Any]]:
    """The JSON-LD objects that describe the page, rather than its site or its publisher."""
    found: list[Any] = []
    for script in tree.css("script[type='application/ld+json' i]"):
        with suppress(ValueError, RecursionError):
            found.append(json.loads(script.text(), strict=False))
    subjects = []
    for item in found:
        if isinstance(item, list):
            found += item
        elif isinstance(item, dict):
            found.append(item.get("@graph"))
            if not re.search("WebSite|Organization|Person|ImageObject", str(item.get("@type"))):
                subjects.append(item)
    return subjects
