"""Flatten a page into blocks of text, the boxes that hold them, and links."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from dotori.extract.extracted import TOP, Paragraph, Place, one_line

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
CELLS = frozenset({"td", "th"})
BOXES = frozenset(
    {"address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd"}
    | {"details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form"}
    | {"header", "hgroup", "hr", "label", "legend", "li", "main", "menu", "nav", "noscript", "ol"}
    | {"p", "pre", "section", "summary", "table", "tr", "ul", *HEADINGS, *CELLS}
)
NOT_TEXT = frozenset(
    {"-comment", "annotation", "audio", "canvas", "datalist", "head", "noembed", "object", "rp"}
    | {"script", "select", "style", "svg", "template", "textarea", "title", "video"}
)
UNSEEN = ".sr-only, .visually-hidden, .screen-reader-text, .blind, .mw-editsection, .linenos"
PERMALINK_SIGNS = " \n\t¶#§🔗⚓\u200b\ufe0e\ufe0f\uf0c1"
MAX_HEADING_LENGTH = 200
LINE_BREAK = "\0"
"""Stands for <br> until spaces are collapsed. The parser lets none through from the page."""


@dataclass(slots=True, eq=False)
class Box:
    """An element that starts a new line."""

    tag: str
    attributes: dict[str, str | None]
    parent: "Box | None"
    is_code: bool = False


class Block(NamedTuple):
    """The text between two edges of boxes. `linked` counts its characters that are in links."""

    paragraph: Paragraph
    box: Box
    linked: int


class Reference(NamedTuple):
    href: str
    text: str
    rel: str


class Layout:
    """Boxes are in document order, so a parent comes before its children."""

    def __init__(self, tree: "LexborHTMLParser") -> None:
        self._box = Box("html", {}, None)
        self.boxes = [self._box]
        self.blocks: list[Block] = []
        self.references: list[Reference] = []
        self._pieces: list[str] = []
        self._start = self._linked = self._open_links = 0
        self._separator = "\n"
        self._place = TOP
        self._fragment = ""
        """The best id seen since the last block."""
        self._unseen = {node.mem_id for node in tree.css(UNSEEN)}
        self._walk(tree.root)
        self._end_block()

    def _walk(self, node: "LexborNode | None") -> None:
        # A stack in place of recursion, since unclosed tags nest thousands deep.
        stack: list[tuple[LexborNode, Callable[[], None] | None]] = []
        while node is not None or stack:
            if node is None:
                node, leave = stack.pop()
                if leave:
                    leave()
            elif (tag := node.tag) == "-text":
                self._pieces.append(text := node.text_content or "")
                if self._open_links:
                    self._linked += len(text.strip())
            elif tag and tag not in NOT_TEXT and node.mem_id not in self._unseen:
                stack.append((node, self._enter(node, tag)))
                node = None if tag == "iframe" else node.first_child
                continue
            node = node.next

    def _enter(self, node: "LexborNode", tag: str) -> Callable[[], None] | None:
        """Start an element, and return what to do at its end."""
        if tag in BOXES:
            return self._enter_box(tag, node.attributes)
        if tag in ("a", "area"):
            return self._enter_link(node)
        if tag == "br":
            self._pieces.append("\n" if self._box.is_code else LINE_BREAK)
        elif tag in ("frame", "iframe") and (source := node.attributes.get("src")):
            self.references.append(Reference(source, "", ""))
        elif tag == "span":
            self._note_anchor(node.id)
        return None

    def _note_anchor(self, name: str | None) -> None:
        # An anchor within a heading is nearer than the id of a box around it.
        is_nearest = self._box.tag in HEADINGS and "id" not in self._box.attributes
        if name and (is_nearest or not self._fragment):
            self._fragment = name

    def _enter_box(self, tag: str, attributes: dict[str, str | None]) -> Callable[[], None]:
        self._end_block()
        self._box = Box(tag, attributes, self._box, self._box.is_code or tag == "pre")
        self.boxes.append(self._box)
        self._fragment = attributes.get("id") or self._fragment
        return partial(self._leave_box, self._place)

    def _leave_box(self, outer_place: Place) -> None:
        self._end_block()
        if self._box.tag == "dl":
            self._place = outer_place
        if self._box.tag in CELLS or self._box.tag == "tr":
            self._separator = "\n" if self._box.tag == "tr" else "\t"
        if self._fragment == self._box.attributes.get("id"):
            self._fragment = ""
        self._box = self._box.parent or self._box

    def _enter_link(self, node: "LexborNode") -> Callable[[], None] | None:
        attributes = node.attributes
        self._note_anchor(attributes.get("id") or attributes.get("name"))
        if (href := attributes.get("href")) is None:
            return None
        self._open_links += 1
        return partial(self._leave_link, node, href, attributes.get("rel") or "", len(self._pieces))

    def _leave_link(self, node: "LexborNode", href: str, rel: str, start: int) -> None:
        self._open_links -= 1
        text = one_line("".join(self._pieces[start:]).replace(LINE_BREAK, " "))
        if "#" in href and not text.strip(PERMALINK_SIGNS) and start >= self._start:
            self._pieces[start:] = [" "]
            if href.startswith("#") and self._box.tag in HEADINGS:
                self._fragment = unquote(href[1:]) or self._fragment
            text = ""
        if not text and (image := node if node.tag == "area" else node.css_first("img[alt]")):
            text = one_line(image.attributes.get("alt"))
        self.references.append(Reference(href, text, rel))

    def _end_block(self) -> None:
        text = "".join(self._pieces[self._start :])
        if text and not text.isspace():
            if self._box.is_code:
                text = text.strip("\n").rstrip()
            else:
                text = "\n".join(filter(None, map(one_line, text.split(LINE_BREAK))))
            if text:
                self._add_block(text)
        self._pieces.append(" ")
        self._start, self._linked = len(self._pieces), 0

    def _add_block(self, text: str) -> None:
        heading = self._heading(text)
        if heading and self._fragment:
            self._place = Place(self._fragment, heading)
        paragraph = Paragraph(text, self._place, heading, self._separator)
        self.blocks.append(Block(paragraph, self._box, min(self._linked, len(text))))
        self._fragment, self._separator = "", "\n"

    def _heading(self, text: str) -> str:
        """What the block names, if it is a heading or a definition that can be linked to."""
        box = self._box
        if box.tag in ("button", "div", "p") and box.parent and box.parent.tag in HEADINGS:
            box = box.parent
        if box.tag in HEADINGS:
            return one_line(text)[:MAX_HEADING_LENGTH]
        if box.tag == "dt" and self._fragment and any(map(str.isalpha, text)):
            return one_line(text.partition("(")[0] or text)[:MAX_HEADING_LENGTH]
        return ""
