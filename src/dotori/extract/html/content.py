"""Choose the boxes that hold a page's main text.

An article is cut down to its body. Any other page keeps all but its furniture, since the tables,
lists and links of a reference page are what people search for.
"""

from collections import Counter
from collections.abc import Callable, Collection

from dotori.extract.html.furniture import Verdict, judge
from dotori.extract.html.layout import Block, Box, Layout

LABEL_LENGTH = 25
"""A block no longer than this is a label, not prose."""
WRAPPER_SHARE = 0.5
BODY_SHARE = 0.8
MENU_LINK_SHARE = 0.7


def main_boxes(layout: Layout, is_article: bool) -> set[Box]:
    kept = _without_furniture(layout, is_article)
    prose = _totals(layout, kept, _prose)
    whole = prose[layout.boxes[0]]
    declared = [box for box in layout.boxes if _is_main(box) and box in kept]
    if declared and sum(prose[box] for box in declared) >= whole * (1 - BODY_SHARE):
        kept = _within(layout, declared, kept.__contains__)
        if not is_article:
            return kept
    if is_article and whole:
        return _article_body(layout, kept)
    return _without_outer_menus(layout, kept)


def _without_furniture(layout: Layout, is_article: bool) -> set[Box]:
    verdicts = {box: judge(box, is_article) for box in layout.boxes}
    page = layout.boxes[0]
    wrappers = _ancestors([box for box in layout.boxes if _is_main(box)])
    possible = _within(
        layout, [page], lambda box: box in wrappers or verdicts[box] is not Verdict.FURNITURE
    )
    prose = _totals(layout, possible, _prose)
    wrappers |= {box for box in possible if prose[box] > WRAPPER_SHARE * prose[page]}
    return _within(layout, [page], lambda box: box in wrappers or verdicts[box] is Verdict.CONTENT)


def _article_body(layout: Layout, kept: set[Box]) -> set[Box]:
    prose = _totals(layout, kept, _prose)
    enough = BODY_SHARE * prose[layout.boxes[0]]
    blocks = _totals(layout, kept, lambda block: _prose(block) > 0)
    holders = [box for box in layout.boxes if prose[box] >= enough and blocks[box] > 1]
    menus = _menus(layout, kept)
    body = holders[-1] if holders else layout.boxes[0]
    return _within(layout, [body], lambda box: box is body or (box in kept and box not in menus))


def _without_outer_menus(layout: Layout, kept: set[Box]) -> set[Box]:
    return kept


def _menus(layout: Layout, kept: set[Box]) -> set[Box]:
    length = _totals(layout, kept, lambda block: len(block.paragraph.text))
    linked = _totals(layout, kept, lambda block: block.linked)
    return {box for box in kept if linked[box] > MENU_LINK_SHARE * length[box]}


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
