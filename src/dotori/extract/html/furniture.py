"""Tell the menus, footers, comments and advertisements of a page by their markup."""

import re
from enum import Enum, auto
from functools import lru_cache

from dotori.extract.html.layout import HEADINGS, Box


class Verdict(Enum):
    CONTENT = auto()
    SUSPECT = auto()
    """Furniture, unless it turns out to wrap most of the page, as "has-sidebar" does."""
    FURNITURE = auto()


TAGS = frozenset({"aside", "dialog", "footer", "menu", "nav"})
SUSPECT_TAGS = frozenset({"button", "form", "label", "noscript"})
ROLES = frozenset(
    {"alertdialog", "banner", "complementary", "contentinfo", "dialog", "menu", "menubar"}
    | {"navigation", "search", "toolbar"}
)
NOTE_ROLES = frozenset({"note", "doc-footnote", "doc-endnotes", "tabpanel"})
NAMES = re.compile(
    r"""\b(ads?|advert\w*|banner|breadcrumbs?|consent|cookies?|copyright|\w*footer|gnb|lnb|snb
    |masthead|(top|main|sub|side|drop)?(menu|nav)(bar|igation|header)?|modal|newsletter|pager
    |pagination|popup|promo\w*|share\w*|sharing|\w*sidebar|signup|skip|social\w*
    |sponsor\w*|subscribe|subscription|toolbar|(top|bottom)lang|(site|page|global)\ header)\b""",
    re.VERBOSE,
)
PLAIN_NAME = re.compile(
    r"(?<!\S)((site|page|global)[-_]?)?(footer|sidebar|nav|navbar|navigation|breadcrumbs?)(?!\S)",
    re.IGNORECASE,
)
DISCUSSION = re.compile(r"\b(comments?|commentlist|disqus|reply|replies)\b")
ARTICLE_EXTRAS = re.compile(
    r"\b(author|bio|byline|caption|credits?|gallery|meta|popular|recommend\w*|related\w*|tags"
    r"|teaser|trending|widget)\b"
)
FOLDED = re.compile(r"\b(accordion|answer|collaps\w+|faq|pane|panel|tab)\b")
"""Hidden until a click, and content all the same."""
NOTE = re.compile(r"note|admonition|callout|warning|tip|caution|topic")
STATE = re.compile(r"(?<!\S)(has|with|no|is|tag|category|author|js)[-_]\S+")
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)


def judge(box: Box, is_article: bool) -> Verdict:
    attributes = box.attributes
    role = attributes.get("role")
    if box.is_code or role in NOTE_ROLES or box.tag in ("body", "html"):
        return Verdict.CONTENT
    if box.tag == "button" and box.parent and box.parent.tag in HEADINGS:
        return Verdict.CONTENT
    written = attributes.get("class") or ""
    if box.tag == "aside" and NOTE.search(written):
        return Verdict.CONTENT
    if box.tag in TAGS or role in ROLES:
        return Verdict.FURNITURE
    # The id of a heading, a section or a definition repeats its subject, which may be "Cookies".
    if box.tag in ("div", "ul", "ol", "table", "td") and "sect" not in written:
        written += " " + (attributes.get("id") or "")
    names = _words(written)
    if PLAIN_NAME.search(written) or (is_article and DISCUSSION.search(names)):
        return Verdict.FURNITURE
    suspect = (
        box.tag in SUSPECT_TAGS
        or (box.tag == "header" and box.parent is not None and box.parent.tag == "body")
        or NAMES.search(names)
        or (is_article and (box.tag == "figcaption" or ARTICLE_EXTRAS.search(names)))
        or (_is_hidden(box) and box.tag != "dd" and not FOLDED.search(names))
    )
    return Verdict.SUSPECT if suspect else Verdict.CONTENT


def _is_hidden(box: Box) -> bool:
    hidden = box.attributes.get("hidden", "until-found") != "until-found"
    return hidden or HIDDEN.search(box.attributes.get("style") or "") is not None


@lru_cache(maxsize=4_096)
def _words(names: str) -> str:
    return " ".join(WORD.findall(STATE.sub("", names))).lower()
