"""How a server is set up."""

import re
from typing import Annotated

from ada_url import URL, check_url
from pydantic import Field, field_validator

from dotori.model.options import Options, UserPath


class ServeOptions(Options):
    folders: Annotated[tuple[UserPath, ...], Field(min_length=1)]
    host: str = "127.0.0.1"
    port: Annotated[int, Field(ge=0, le=65_535)] = 8000
    """With 0, the system picks a free one."""
    workers: Annotated[int, Field(ge=1, le=256)] = 1
    cors: tuple[str, ...] = ()
    """The origins whose pages may call the API, or "*" for all."""
    allow_host: tuple[str, ...] = ()
    """The server's names beside localhost, such as "search.example.com" or "*.example.com"."""
    rate_limit: Annotated[float, Field(ge=0)] = 100
    """Requests a second for each visitor with no secret key. With 0, there is no limit."""
    max_upload_mb: Annotated[int, Field(ge=1)] = 1_024
    allow_private_crawls: bool = False
    """Whether a crawl started over HTTP may reach private addresses."""
    access_log: bool = True

    @field_validator("cors")
    @classmethod
    def _as_browsers_send_them(cls, origins: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(origin if origin == "*" else _origin(origin) for origin in origins)

    @field_validator("allow_host")
    @classmethod
    def _as_host_headers_have_them(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(_host_name, hosts))


def _host_name(host: str) -> str:
    address = "http://" + re.sub("(?i)^https?://", "", host)
    if "," in host or not check_url(address):
        raise ValueError(f'"{host}" is not a host name. Write it as search.example.com, or "*"')
    return URL(address).hostname.removesuffix(".")


def _origin(address: str) -> str:
    if not check_url(address) or URL(address).origin == "null":
        raise ValueError(f'"{address}" is not an origin. Write it as https://example.com, or "*"')
    return URL(address).origin
