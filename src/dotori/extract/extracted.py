"""What every format is read into."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from dotori.model.documents import HEADINGS, SECTIONS, Document


class Link(NamedTuple):
    url: str
    """Absolute, with its fragment."""
    text: str = ""
    nofollow: bool = False


class Place(NamedTuple):
    """A part of a page. The fragment is empty if no link can lead straight to it."""

    fragment: str
    heading: str


class Section(NamedTuple):
    """The place that starts at an offset into the text."""

    start: int
    fragment: str
    heading: str


TOP = Place("", "")


class Paragraph(NamedTuple):
    text: str
    place: Place = TOP
    heading: str = ""
    """What it adds to the page's headings."""
    separator: str = "\n"
    """What comes between it and the paragraph before."""


@dataclass(frozen=True)
class Extracted:
    type: str
    text: str = ""
    title: str | None = None
    description: str | None = None
    language: str | None = None
    date: str | None = None
    modified: str | None = None
    headings: list[str] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    canonical: str | None = None
    refresh: str | None = None
    noindex: bool = False
    nofollow: bool = False
    has_password_field: bool = False

    @classmethod
    def of(cls, type: str, paragraphs: Iterable[Paragraph], **fields: Any) -> Self:
        """Join paragraphs into one text, and note where each place starts."""
        pieces: list[str] = []
        headings: dict[str, None] = {}
        sections = []
        place, offset = TOP, 0
        for paragraph in paragraphs:
            if paragraph.heading:
                headings[paragraph.heading] = None
            if not paragraph.text.strip():
                continue
            if pieces:
                pieces.append(paragraph.separator)
                offset += len(paragraph.separator)
            if paragraph.place != place:
                place = paragraph.place
                sections.append(Section(offset, *place))
            pieces.append(text := unicodedata.normalize("NFC", paragraph.text))
            offset += len(text)
        return cls(type, "".join(pieces), headings=list(headings), sections=sections, **fields)

    def document(self, id: str, url: str) -> Document:
        """The document to store, still without the `links` and `anchors` that need other pages."""
        fields = {
            "id": id,
            "url": url,
            "type": self.type,
            "title": self.title,
            "description": self.description,
            "language": self.language,
            "date": self.date or self.modified,
            "modified": self.modified,
            HEADINGS: self.headings,
            "text": self.text,
            SECTIONS: [section._asdict() for section in self.sections],
        }
        return {name: value for name, value in fields.items() if value}


def one_line(text: str | None) -> str:
    return unicodedata.normalize("NFC", " ".join((text or "").split()))
