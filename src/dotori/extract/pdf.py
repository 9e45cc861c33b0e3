"""PDF files, with a section for each page."""

import re
import threading
from contextlib import closing
from ctypes import byref, c_int, create_string_buffer
from typing import Any

from dotori.extract.dates import iso_date
from dotori.extract.extracted import Extracted, Link, Paragraph, Place, one_line
from dotori.extract.urls import resolve
from dotori.model.errors import UnreadableFile

MAX_PAGES = 10_000
MAX_TITLE_LENGTH = 150
DATE = re.compile(r"(?:D:)?(\d{8})(?:(\d{6})(Z|[+-]\d\d'?(?:\d\d)?)?)?")
PLACEHOLDER_TITLE = re.compile(
    r"^(untitled|제목 없음|Microsoft \w+ - |PowerPoint |(slide|슬라이드) 1$)|\.[a-z]{3,4}$", re.I
)
# PDFium marks a word that was hyphenated at the end of a line with one of these.
UNPRINTED = dict.fromkeys([0x02, 0xFFFE, 0x00, ord("\r")])

_one_at_a_time = threading.Lock()
"""PDFium is not thread-safe, even across documents."""


def extract_pdf(content: bytes, url: str) -> Extracted:
    import pypdfium2 as pdfium  # type: ignore[import-untyped]

    try:
        with _one_at_a_time, closing(pdfium.PdfDocument(content)) as pdf:
            return _extract(pdf, url)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise UnreadableFile("it is encrypted. Save a copy without a password.") from error
        raise UnreadableFile("it is damaged, or not a PDF. Export it again.") from error


def _extract(pdf: Any, url: str) -> Extracted:
    if len(pdf) > MAX_PAGES:
        raise UnreadableFile(f"it has more than {MAX_PAGES:,} pages. Split it up.")
    outline = _outline(pdf)
    paragraphs, links, heading = [], [], ""
    for index in range(len(pdf)):
        with closing(pdf[index]) as page, closing(page.get_textpage()) as letters:
            text = letters.get_text_range().translate(UNPRINTED).strip()
            links += [Link(to) for uri in _uris(pdf, page) if (to := resolve(url, uri))]
        paragraphs += [Paragraph("", heading=title) for title in outline.get(index, [])]
        starting = outline.get(index, [heading])
        paragraphs.append(Paragraph(text, Place(f"page={index + 1}", starting[0])))
        heading = starting[-1]
    first_text = next((paragraph.text for paragraph in paragraphs if paragraph.text), None)
    if first_text is None:
        raise UnreadableFile("it has no text, so it is probably scanned. Run OCR on it first.")
    return Extracted.of(
        "pdf",
        paragraphs,
        title=_title(_stated(pdf, "Title"), first_text),
        description=_stated(pdf, "Subject") or None,
        date=_date(_stated(pdf, "CreationDate")),
        modified=_date(_stated(pdf, "ModDate")),
        links=links,
    )


def _stated(pdf: Any, key: str) -> str:
    try:
        return one_line(pdf.get_metadata_value(key))
    except UnicodeDecodeError:
        return ""


def _outline(pdf: Any) -> dict[int, list[str]]:
    """The titles of the bookmarks on each page."""
    titles: dict[int, list[str]] = {}
    for bookmark in pdf.get_toc():
        if (target := bookmark.get_dest()) and (title := one_line(bookmark.get_title())):
            titles.setdefault(target.get_index(), []).append(title)
    return titles


def _uris(pdf: Any, page: Any) -> list[str]:
    from pypdfium2 import raw

    uris, position, link = [], c_int(0), raw.FPDF_LINK()
    while raw.FPDFLink_Enumerate(page, byref(position), byref(link)):
        action = raw.FPDFLink_GetAction(link)
        if action and (size := raw.FPDFAction_GetURIPath(pdf, action, None, 0)):
            raw.FPDFAction_GetURIPath(pdf, action, buffer := create_string_buffer(size), size)
            uris.append(buffer.value.decode(errors="replace"))
    return uris


def _title(stated: str, text: str) -> str:
    if stated and not PLACEHOLDER_TITLE.search(stated):
        return stated
    return one_line(text.partition("\n")[0])[:MAX_TITLE_LENGTH]


def _date(stated: str) -> str | None:
    if not (match := DATE.match(stated)):
        return None
    day, time, zone = match.groups("")
    return iso_date(time and f"{day}T{time}{zone}".replace("'", ""), day)
