"""Endless address spaces: calendars, links that grow, and combinations of filters."""

import re
from collections import Counter

from xxhash import xxh3_64_hexdigest

from dotori.crawl.urls import path_of
from dotori.store.frontier import Page

MAX_LOOKALIKES = 24
MAX_REPEATED_SEGMENT = 3
MAX_SEGMENTS = 32
LONG_CHAIN = 100
LONG_TEXT = 20_000

_WORD = re.compile(r"[^\W\d_]+")
_DATE_WORD = re.compile(
    r"jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?"
    r"|oct(ober)?|(nov|dec)(ember)?|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun)(day)?"
    r"|st|nd|rd|th|[월화수목금토일](요일)?"
)
_DATE_IN_PATH = re.compile(
    r"calendar|[/?&_](cal|year|month|week|day|date)[/=?]|\b(19|2\d)\d\d[-/]\d\d?\b|=20\d\d[01]\d",
    re.IGNORECASE,
)


def shape_of(url: str, text: str) -> str:
    """A digest that pages share if they differ only in numbers, dates and their own address."""
    if len(text) <= LONG_TEXT:
        words = set(_WORD.findall(text.lower())) - set(_WORD.findall(url.lower()))
        text = " ".join(sorted(word for word in words if not _DATE_WORD.fullmatch(word)))
    return xxh3_64_hexdigest(text.encode())


def is_overgrown(url: str) -> bool:
    """Whether the path is what a relative link makes of itself, page after page."""
    segments = _segments(url)
    most = max(Counter(segments).values(), default=0)
    return len(segments) > MAX_SEGMENTS or most > MAX_REPEATED_SEGMENT


class Lookalikes:
    """Counts pages that say nothing new, to tell when their links are not worth following.

    Looking alike is not enough, since the pages of a catalogue may differ only in numbers.
    """

    def __init__(self) -> None:
        self._shapes: Counter[str] = Counter()

    def is_endless(self, page: Page, is_copy: bool) -> bool:
        segments = _segments(page.url)
        if not (
            is_copy
            or page.depth > LONG_CHAIN
            or _DATE_IN_PATH.search(path_of(page.url))
            or len(set(segments)) < len(segments)
            or page.url.count("&") >= 2
        ):
            return False
        kind = page.fingerprint if is_copy else page.shape
        self._shapes[kind] += 1
        return self._shapes[kind] > MAX_LOOKALIKES


def _segments(url: str) -> list[str]:
    """The parts of the path, but for numbers, which repeat in dates and versions."""
    parts = path_of(url).partition("?")[0].split("/")[1:]
    return [str(place) if part.isdigit() else part for place, part in enumerate(parts)]
