"""Solr's query language. Users' text enters it only through `field_name`, `token` and `quoted`."""

import re
from collections.abc import Iterable
from functools import lru_cache
from urllib.parse import unquote

from xxhash import xxh3_64_hexdigest

EVERY = "*:*"
NONE = "(*:* -*:*)"
LIVE = "live:1"

LONGEST_TERM = 1_000
_SPECIAL = re.compile(r"[^\w~]|_")


@lru_cache(maxsize=2**16)
def field_name(role: str, field: str) -> str:
    """One of Solr's fields for one of a document's. The roles are in config/text.xml."""
    return f"{role}_{digest(field)}"


def digest(text: str) -> str:
    return xxh3_64_hexdigest(text.encode(errors="surrogatepass"))


def token(text: str) -> str:
    """Only letters, digits, ~ and %, none of which means anything where a token is put."""
    return _SPECIAL.sub(lambda sign: "%" + _bytes_of(sign[0]).hex("%"), text)


def text_of(token: str) -> str:
    return unquote(token)


def term_token(term: str) -> str:
    """Lucene refuses very long terms, so the end of one becomes a hash."""
    return token(term if len(term) <= LONGEST_TERM else term[:LONGEST_TERM] + digest(term))


def quoted(text: str) -> str:
    """For the bound of a range, where a token would sort differently from its text."""
    units = text.encode("utf-16-be", "surrogatepass").hex(" ", 2).split()
    return '"' + "".join(f"\\u{unit}" for unit in units) + '"'


def among(field: str, tokens: Iterable[str | float]) -> str:
    listed = ",".join(map(str, tokens))
    return f"({{!terms f={field} v='{listed}'}})" if listed else NONE


def both(queries: Iterable[str]) -> str:
    parts = [query for query in dict.fromkeys(queries) if query != EVERY]
    return NONE if NONE in parts else _joined(parts, " AND ") or EVERY


def either(queries: Iterable[str]) -> str:
    parts = [query for query in dict.fromkeys(queries) if query != NONE]
    return EVERY if EVERY in parts else _joined(parts, " OR ") or NONE


def without(query: str) -> str:
    return {EVERY: NONE, NONE: EVERY}.get(query, f"(*:* -{query})")


def _joined(parts: list[str], operator: str) -> str:
    return f"({operator.join(parts)})" if parts[1:] else "".join(parts)


def _bytes_of(sign: str) -> bytes:
    return sign.encode(errors="surrogatepass")
