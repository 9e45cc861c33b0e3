"""Choose the boxes that hold a page's main text.

An article is cut down to its body. Any other page keeps all but its furniture, since the tables,
lists and links of a reference page are what people search for.
"""

from collections import Counter
from collections.abc import Callable, Collection
from itertools import takewhile

from dotori.extract.html.furniture import Verdict, judge
from dotori.extract.html.layout import Block, Box, Layout

LABEL_LENGTH = 25
"""A block no longer than this is a label, not prose."""
WRAPPER_SHARE = 0.5
BODY_SHARE = 0.8
MENU_LINK_SHARE = 0.7
TABULAR = frozenset({"dd", "dt", "td", "tr"})


def without_furniture(layout: Layout, is_article: bool) -> set[Box]:
    """Markup can mislead, so a box that wraps the page's substance stays whatever it is called."""
    verdicts = {box: judge(box, is_article) for box in layout.boxes}
    page = layout.boxes[0]
    titled = _ancestors([box for box in layout.boxes if box.tag == "h1"])
    wrappers = _ancestors([box for box in layout.boxes if _is_main(box)])
    wrappers |= titled & _holders(layout, set(layout.boxes), WRAPPER_SHARE)
    possible = _within(
        layout, [page], lambda box: box in wrappers or verdicts[box] is not Verdict.FURNITURE
    )
    wrappers |= _holders(layout, possible, WRAPPER_SHARE)
    return _within(layout, [page], lambda box: box in wrappers or verdicts[box] is Verdict.CONTENT)


def main_boxes(layout: Layout, kept: set[Box], is_article: bool) -> set[Box]:
    declared = _within(layout, [box for box in kept if _is_main(box)], kept.__contains__)
    inside = sum(_prose(block) for block in layout.blocks if block.box in declared)
    whole = sum(_prose(block) for block in layout.blocks if block.box in kept)
    is_declared = bool(declared) and inside >= (1 - BODY_SHARE) * whole
    if is_article and whole:
        return _article_body(layout, declared if is_declared else kept)
    return declared if is_declared else kept - _unmarked_menus(layout, kept)


def _article_body(layout: Layout, kept: set[Box]) -> set[Box]:
    """The smallest box with several paragraphs, most of the prose and all reference matter."""
    paragraphs = _totals(layout, kept, lambda block: _prose(block) > 0)
    reference = _totals(layout, kept, _is_reference)
    page = layout.boxes[0]
    holders = {
        box
        for box in _holders(layout, kept, BODY_SHARE)
        if paragraphs[box] > 1 and reference[box] == reference[page]
    }
    body = next((box for box in reversed(layout.boxes) if box in holders), page)
    menus = {box for box in _mostly_links(layout, kept) if not reference[box]}
    return kept & _within(layout, [body], lambda box: box not in menus or box.tag in TABULAR)


def _unmarked_menus(layout: Layout, kept: set[Box]) -> set[Box]:
    """Links above the first heading or prose, and rows such as "Home | About | Contact"."""
    links = _mostly_links(layout, kept)
    blocks = [block for block in layout.blocks if block.box in kept]
    above = list(takewhile(lambda block: not (block.paragraph.heading or _prose(block)), blocks))
    rows = [block for block in blocks if block.paragraph.text.count(" | ") > 1]
    menus = {*rows, *above} if len(above) < len(blocks) else set(rows)
    others = {block.box for block in blocks if block not in menus}
    return links & {block.box for block in menus} - others


def _mostly_links(layout: Layout, kept: set[Box]) -> set[Box]:
    length = _totals(layout, kept, lambda block: len(block.paragraph.text))
    linked = _totals(layout, kept, lambda block: block.linked)
    return {box for box in kept if linked[box] > MENU_LINK_SHARE * length[box]}


def _holders(layout: Layout, kept: set[Box], share: float) -> set[Box]:
    """The boxes that hold more than a share of the prose."""
    prose = _totals(layout, kept, _prose)
    return {box for box, held in prose.items() if held > share * prose[layout.boxes[0]]}


def _is_reference(block: Block) -> bool:
    """Manuals often call themselves articles. Their code, tables and sections must all stay."""
    box = block.box
    anchored = box.parent if box.parent and box.parent.tag == "section" else box
    has_id = "id" in box.attributes or "id" in anchored.attributes
    is_section = box.tag in ("h2", "h3", "dt") and has_id
    return box.is_code or box.tag == "th" or is_section


def _is_main(box: Box) -> bool:
    return box.tag == "main" or box.attributes.get("role") == "main"


def _prose(block: Block) -> int:
    return max(len(block.paragraph.text) - block.linked - LABEL_LENGTH, 0)


def _totals(layout: Layout, kept: set[Box], measure: Callable[[Block], int]) -> Counter[Box]:
    """For each box, the sum of a measure over the kept blocks within it."""
    totals: Counter[Box] = Counter()
    for block in layout.blocks:
        if block.box in kept:
            totals[block.box] += measure(block)
    for box in reversed(layout.boxes):
        if box.parent and box in totals:
            totals[box.parent] += totals[box]
    return totals


def _within(layout: Layout, roots: Collection[Box], admit: Callable[[Box], bool]) -> set[Box]:
    """The roots, and the boxes reached from them through admitted boxes alone."""
    found = set(roots)
    for box in layout.boxes:
        if box.parent in found and admit(box):
            found.add(box)
    return found


def _ancestors(boxes: Collection[Box]) -> set[Box]:
    """The boxes, and all that hold one of them."""
    found: set[Box] = set()
    for start in boxes:
        box: Box | None = start
        while box and box not in found:
            found.add(box)
            box = box.parent
    return found
