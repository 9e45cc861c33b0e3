"""Word documents."""

import re
from xml.etree.ElementTree import Element

from dotori.extract.extracted import Extracted, Link, one_line
from dotori.extract.office.package import open_package
from dotori.extract.office.paragraphs import attribute, opening_line, outlined, text_of
from dotori.extract.urls import resolve

HEADING_STYLE = re.compile(r"title|heading \d", re.IGNORECASE)


def extract_docx(content: bytes, url: str) -> Extracted:
    with open_package(content, ".docx") as package:
        name = package.related("", "officeDocument")[0]
        document = package.part(name)
        notes = map(package.optional, package.related(name, "footnotes", "endnotes"))
        # A style's id is translated with the program, but its built-in name is not.
        heading_styles = {
            attribute(style, "styleId")
            for part in package.related(name, "styles")
            for style in package.optional(part).iter("style")
            if HEADING_STYLE.fullmatch(attribute(style.find("name"), "val")) or _has_level(style)
        }

        def is_heading(paragraph: Element) -> bool:
            style = attribute(paragraph.find("pPr/pStyle"), "val")
            return style in heading_styles or _has_level(paragraph)

        paragraphs = outlined([document, *notes], is_heading)
        relationships = package.relationships(name)
        links = [
            Link(target, one_line(text_of(element)))
            for element in document.iter("hyperlink")
            if (relationship := relationships.get(attribute(element, "id")))
            and (target := resolve(url, relationship.target))
        ]
        properties = package.properties()
        properties["title"] = properties["title"] or opening_line(paragraphs)
        return Extracted.of("docx", paragraphs, links=links, **properties)


def _has_level(element: Element) -> bool:
    """Whether it appears in the outline. Level 9 is body text."""
    return attribute(element.find("pPr/outlineLvl"), "val") not in ("", "9")
