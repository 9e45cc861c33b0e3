"""PowerPoint presentations, with a section for each slide and its notes."""

from xml.etree.ElementTree import Element

from dotori.extract.extracted import Extracted, Link, Paragraph, Place, one_line
from dotori.extract.office.package import open_package
from dotori.extract.office.paragraphs import attribute, opening_line, paragraphs_in
from dotori.extract.urls import resolve


def extract_pptx(content: bytes, url: str) -> Extracted:
    with open_package(content, ".pptx") as package:
        name = package.related("", "officeDocument")[0]
        parts = package.relationships(name)
        paragraphs, links = [], []
        for number, entry in enumerate(package.part(name).iterfind("sldIdLst/sldId"), start=1):
            part = parts[attribute(entry, "id")].target
            slide = package.part(part)
            place = Place(f"slide={number}", _title(slide))
            for page in [slide, *map(package.optional, package.related(part, "notesSlide"))]:
                paragraphs += [
                    Paragraph(text, place, place.heading) for _, text in paragraphs_in(page)
                ]
            targets = (resolve(url, target) for target in package.related(part, "hyperlink"))
            links += [Link(target) for target in targets if target]
        properties = package.properties()
        # The recorded title is usually the template's, such as "PowerPoint Presentation".
        first_title = paragraphs[0].heading if paragraphs else None
        properties["title"] = first_title or opening_line(paragraphs) or properties["title"]
        return Extracted.of("pptx", paragraphs, links=links, **properties)


def _title(slide: Element) -> str:
    for shape in slide.iter("sp"):
        if any(holder.get("type") in ("title", "ctrTitle") for holder in shape.iter("ph")):
            return one_line(" ".join(text for _, text in paragraphs_in(shape)))
    return ""
