"""What a caller asks of a crawl."""

import re
from typing import Annotated, Any

from ada_url import URL
from pydantic import Field, SecretStr, field_validator

from dotori.crawl.scope import Pattern, Scope
from dotori.crawl.urls import normalized
from dotori.model.options import Options

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)

PatternText = Annotated[str, Field(max_length=2_000)]


class CrawlRequest(Options):
    urls: Annotated[tuple[str, ...], Field(min_length=1)]
    """Where to start. The crawl stays within the site and folder of each."""
    include: tuple[PatternText, ...] = ()
    """Follow only the links that match one of these patterns."""
    exclude: tuple[PatternText, ...] = ()
    max_depth: Annotated[int, Field(ge=0)] | None = None
    """How many links away from a start URL a page may be."""
    max_pages: Annotated[int, Field(ge=1)] = 100_000
    max_page_bytes: Annotated[int, Field(ge=1)] = 20 * 2**20
    """The limit holds after decompression."""
    timeout: Annotated[float, Field(gt=0)] = 30
    """Seconds for one request, from connecting to the last byte."""
    concurrency: Annotated[int, Field(ge=1, le=64)] = 4
    """Requests at a time to one site."""
    delay: Annotated[float, Field(ge=0)] = 0
    """Seconds between requests to one site. A longer Crawl-delay wins."""
    headers: dict[str, SecretStr] = Field(default_factory=dict)
    """Sent to the sites of the start URLs only."""
    sitemaps: bool = True
    resume: bool = True
    """Continue an interrupted crawl of the same URLs and scope, if there is one."""

    def scope(self) -> Scope:
        return Scope(self.urls, self.include, self.exclude)

    @field_validator("urls", "include", "exclude", mode="before")
    @classmethod
    def _one_or_several(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @field_validator("urls")
    @classmethod
    def _web_addresses(cls, urls: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(_start_url, urls)))

    @field_validator("include", "exclude")
    @classmethod
    def _patterns(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            Pattern(pattern)
        return patterns

    @field_validator("headers")
    @classmethod
    def _sendable(cls, headers: dict[str, SecretStr]) -> dict[str, SecretStr]:
        # A malformed name may be a misplaced credential, so it is not repeated either.
        for name, value in headers.items():
            if not _HEADER_NAME.fullmatch(name):
                raise ValueError('a name is one word, such as "Authorization" or "Cookie"')
            if not value.get_secret_value().isprintable():
                raise ValueError(f"the value of {name} holds a line break or control character")
        return headers


def _start_url(url: str) -> str:
    address = normalized(url)
    if address is None:
        shown = re.sub(r"[^/]*@", "", url)
        raise ValueError(
            f"{shown!r:.100} is not a web address. Write it in full, from https:// or http://"
        )
    if (parsed := URL(url)).username or parsed.password:
        raise ValueError(
            f"{address} was given with a user name or password, which would be stored. "
            "Send an Authorization header instead"
        )
    return address
