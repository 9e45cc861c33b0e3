"""Hangul documents in the open format, HWPX (KS X 6101)."""

import re

from dotori.extract.dates import iso_date
from dotori.extract.extracted import Extracted, one_line
from dotori.extract.office.package import open_package
from dotori.extract.office.paragraphs import opening_line, outlined
from dotori.model.errors import UnreadableFile

SECTION = re.compile(r"Contents/section\d+\.xml")
HEADING_STYLE = re.compile(r"(개요|제목|Outline|Heading) ?[1-3]")


def extract_hwpx(content: bytes, url: str) -> Extracted:
    with open_package(content, ".hwpx") as package:
        if package.optional("META-INF/manifest.xml").find(".//encryption-data") is not None:
            raise UnreadableFile("it is encrypted. Save a copy without a password.")
        contents = package.part("Contents/content.hpf")
        heading_styles = {
            style.get("id")
            for style in package.optional("Contents/header.xml").iter("style")
            if HEADING_STYLE.fullmatch(style.get("name", ""))
        }
        sections = sorted(filter(SECTION.fullmatch, package.names), key=lambda n: (len(n), n))
        paragraphs = outlined(
            list(map(package.part, sections)),
            lambda paragraph: paragraph.get("styleIDRef", "") in heading_styles,
        )
        stated = {meta.get("name"): meta.text for meta in contents.iter("meta")}
        return Extracted.of(
            "hwpx",
            paragraphs,
            title=one_line(contents.findtext(".//title")) or opening_line(paragraphs),
            description=one_line(stated.get("description")) or None,
            modified=iso_date(stated.get("ModifiedDate")),
        )
