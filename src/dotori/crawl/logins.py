"""Tell a login page from a page that only has a login box beside its text."""

import re
from urllib.parse import unquote

from dotori.crawl.urls import path_of
from dotori.extract import Extracted

BARE_TEXT = 200
BARE_LINKS = 3
SHORT_TEXT = 2_000

_LOGIN_WORD = re.compile(r"\b(log|sign)[ _-]?(in|on)\b|authenticat|\bsso\b|로그인", re.IGNORECASE)
_LOGIN_ADDRESS = re.compile(
    r"\b(log|sign)[_-]?(in|on)([/.?]|$)|/(sso|saml2?|oauth2?|authorize)([/.?]|$)", re.IGNORECASE
)


def is_login_page(url: str, page: Extracted) -> bool:
    if not page.has_password_field or len(page.text) > SHORT_TEXT:
        return False
    names = " ".join([page.title or "", *page.headings[:1], unquote(path_of(url))])
    is_bare = len(page.text) < BARE_TEXT and len(page.links) <= BARE_LINKS
    return is_bare or bool(_LOGIN_WORD.search(names))


def leads_to_login(url: str, target: str) -> bool:
    """Single sign-on starts with a redirect, to a page that may ask for no password yet."""
    return bool(_LOGIN_ADDRESS.search(target)) and not _LOGIN_ADDRESS.search(url)
