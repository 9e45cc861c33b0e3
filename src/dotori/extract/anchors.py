"""What other pages call a page."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from dotori.extract.extracted import one_line

MAX_TEXTS = 200
MAX_TEXT_LENGTH = 120
MAX_COPIES = 4

SAY_NOTHING = frozenset(
    {"back", "click here", "continue reading", "details", "here", "learn more", "link", "more"}
    | {"next", "next page", "prev", "previous", "previous page", "read more", "this", "this page"}
    | {"top", "up", "다음", "더 보기", "더보기", "뒤로", "링크", "바로가기", "여기", "위로", "이전"}
    | {"자세히", "자세히 보기"}
)


def anchor_texts(links: Iterable[tuple[str, str, str]]) -> dict[str, list[str]]:
    """The texts for each target of (source, target, text) links, whatever their order.

    The texts that most pages use come first. A text is repeated once more each time its pages
    grow fourfold, so that agreement counts and a menu on every page does not drown the rest.
    """
    votes: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for _, target, text in {
        (source, target, _shortened(text)) for source, target, text in links if source != target
    }:
        if any(map(str.isalpha, text)) and text.casefold().strip(" .…<>«»←→") not in SAY_NOTHING:
            votes[target][text] += 1
    return {target: _most_used(votes[target]) for target in sorted(votes)}


def _shortened(text: str) -> str:
    text = one_line(text)
    return text if len(text) <= MAX_TEXT_LENGTH else text[:MAX_TEXT_LENGTH].rsplit(" ", 1)[0]


def _most_used(votes: Counter[str]) -> list[str]:
    copies = {text: min((pages.bit_length() + 1) // 2, MAX_COPIES) for text, pages in votes.items()}
    # Ordering by copies rather than pages keeps a target unchanged when one more page links to it.
    ranked = sorted(copies, key=lambda text: (-copies[text], text))
    return [text for text in ranked for _ in range(copies[text])][:MAX_TEXTS]
