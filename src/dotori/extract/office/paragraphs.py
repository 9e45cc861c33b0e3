"""The three formats spell text alike: <p> holds runs, which hold <t>."""

from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

from dotori.extract.extracted import TOP, Paragraph, Place, one_line

SPACES = {"tab": "\t", "br": "\n", "cr": "\n", "lineBreak": "\n", "noBreakHyphen": "-"}
SPACES |= {"fwSpace": " ", "nbSpace": " "}
# Formatting, second copies of text boxes, tracked moves, and what repeats on every page.
NOT_TEXT = frozenset({"pPr", "rPr", "secPr", "Fallback", "moveFrom", "header", "footer", "fld"})
MAX_TITLE_LENGTH = 150


def paragraphs_in(element: Element) -> Iterator[tuple[Element, str]]:
    """Each paragraph with its own text. Those of a table or a text box within it come after it."""
    for child in element:
        if child.tag in NOT_TEXT:
            continue
        if child.tag == "p" and (text := text_of(child).strip()):
            yield child, text
        yield from paragraphs_in(child)


def text_of(element: Element) -> str:
    is_text = element.tag == "t"
    pieces = [element.text or ""] if is_text else [SPACES.get(element.tag, "")]
    for child in element:
        if child.tag != "p" and child.tag not in NOT_TEXT:
            pieces.append(text_of(child))
        if is_text:
            pieces.append(child.tail or "")
    return "".join(pieces)


def outlined(parts: list[Element], is_heading: Callable[[Element], bool]) -> list[Paragraph]:
    """The paragraphs of a word processor's document, each under its heading."""
    paragraphs = []
    for part in parts:
        place = TOP
        for element, text in paragraphs_in(part):
            heading = one_line(text) if is_heading(element) else ""
            place = Place("", heading) if heading else place
            paragraphs.append(Paragraph(text, place, heading))
    return paragraphs


def opening_line(paragraphs: list[Paragraph]) -> str | None:
    """The first line, if it is short enough to be a title."""
    line = one_line(paragraphs[0].text.partition("\n")[0]) if paragraphs else ""
    return line if 0 < len(line) <= MAX_TITLE_LENGTH else None


def attribute(element: Element | None, name: str) -> str:
    """An attribute that has a namespace, whichever that is."""
    attributes = element.items() if element is not None else []
    return next((value for key, value in attributes if key.endswith(f"}}{name}")), "")
