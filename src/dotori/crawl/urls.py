"""One spelling for each address, so that a page is fetched and stored once."""

import re
from functools import lru_cache
from string import ascii_letters, digits

from ada_url import URL

from dotori.model.documents import MAX_ID_LENGTH

_TRACKING = re.compile(
    r"(utm_\w+|gclid|gclsrc|dclid|gbraid|wbraid|srsltid|_ga|_gl|fbclid|igshid|msclkid|yclid|twclid"
    r"|ttclid|mc_cid|mc_eid|mkt_tok|_hsenc|_hsmi|napm|phpsessid|jsessionid|aspsessionid\w*)(=|$)",
    re.IGNORECASE,
)
_SESSION_IN_PATH = re.compile(r";jsessionid=[^/]*", re.IGNORECASE)
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_UNRESERVED = frozenset(ascii_letters + digits + "-._~")


def resolved(url: str, base: str | None = None) -> str | None:
    """The address that a browser would request, or None if it is not an HTTP one."""
    try:
        parsed = URL(url, base)
    except ValueError:
        return None
    if parsed.protocol not in ("http:", "https:"):
        return None
    return f"{parsed.protocol}//{parsed.host}{parsed.pathname}{parsed.search}"


@lru_cache(maxsize=2**14)
def normalized(url: str) -> str | None:
    """The address without what does not choose a page: tracking, sessions and needless escapes."""
    if (address := resolved(url)) is None:
        return None
    path, _, query = _ESCAPE.sub(_plain_escape, address).partition("?")
    query = "&".join(part for part in query.split("&") if part and not _TRACKING.match(part))
    address = _SESSION_IN_PATH.sub("", path) + (query and f"?{query}")
    return address if len(address) <= MAX_ID_LENGTH else None


def _plain_escape(escape: re.Match[str]) -> str:
    character = chr(int(escape[0][1:], 16))
    return character if character in _UNRESERVED else escape[0].upper()


# The functions below take addresses that `resolved` or `normalized` returned.


def origin_of(url: str) -> str:
    return url[: url.index("/", len("https://"))]


def site_of(url: str) -> str:
    """Host and port. A site is the same over HTTP and HTTPS, with "www." and without."""
    return url.split("/", 3)[2].removeprefix("www.")


def path_of(url: str) -> str:
    """The path with its query."""
    return url[url.index("/", len("https://")) :]


def folder_of(url: str) -> str:
    path = path_of(url).partition("?")[0]
    return path[: path.rindex("/") + 1]
