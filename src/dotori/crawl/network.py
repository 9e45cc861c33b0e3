"""Connections, and the rule that a public site never leads to a private address."""

import socket
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import aiohttp
from aiohttp.abc import AbstractResolver
from yarl import URL

from dotori.crawl.urls import site_of

_NAT64 = ip_network("64:ff9b::/96")


def is_private(address: str) -> bool:
    """Whether an IP address is anything but a host on the public internet."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if ip.is_site_local:
            return True
        translated = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return not ip.is_global or ip.is_multicast or ip.is_reserved


@dataclass(frozen=True)
class Network:
    """Where crawls may connect. This is for the program that runs them to say, not its users."""

    allow_private: bool = True
    """Whether a crawl may start at a private address. Nothing else ever leads to one."""
    is_private: Callable[[str], bool] = is_private
    resolver: Callable[[], AbstractResolver] = aiohttp.ThreadedResolver


class Unreachable(Exception):
    """No answer came, which says nothing about the page. The message is a reason for the report."""


class PrivateAddress(OSError):
    def __init__(self) -> None:
        super().__init__("a private address, which this crawl may not reach")


class Connections:
    """One pool for the private sites that the user named, and a guarded pool for all others.

    The guard sees the address of each socket, so no DNS answer or way of writing one passes it by.
    """

    def __init__(self, network: Network) -> None:
        self._network = network
        self._resolver = network.resolver()
        self._private_sites: set[str] = set()
        self._guarded = self._session(self._public_socket)
        self._unguarded = self._session(None)

    async def trust(self, starts: Iterable[str], sites: Iterable[str]) -> None:
        """Admit the start URLs that are private and, if all are, the other sites of the scope."""
        if not self._network.allow_private:
            return
        by_site = {site_of(url): url for url in starts}
        self._private_sites = {site for site, url in by_site.items() if await self._is_private(url)}
        if len(self._private_sites) == len(by_site):
            self._private_sites.update(sites)

    def to(self, url: str) -> aiohttp.ClientSession:
        return self._unguarded if site_of(url) in self._private_sites else self._guarded

    async def aclose(self) -> None:
        await self._guarded.close()
        await self._unguarded.close()
        await self._resolver.close()

    async def _is_private(self, url: str) -> bool:
        host = URL(url, encoded=True).raw_host or ""
        try:
            return self._network.is_private(str(ip_address(host)))
        except ValueError:
            pass
        try:
            answers = await self._resolver.resolve(host, 0, socket.AF_UNSPEC)
        except (OSError, UnicodeError):
            return False
        return all(self._network.is_private(answer["host"]) for answer in answers)

    def _public_socket(self, address_info: aiohttp.AddrInfoType) -> socket.socket:
        family, kind, protocol, _, address = address_info
        if self._network.is_private(str(address[0])):
            raise PrivateAddress
        return socket.socket(family, kind, protocol)

    def _session(self, socket_factory: aiohttp.SocketFactoryType | None) -> aiohttp.ClientSession:
        connector = aiohttp.TCPConnector(
            limit=0, resolver=self._resolver, socket_factory=socket_factory
        )
        # Content-Security-Policy headers outgrow the default of 8 KB.
        return aiohttp.ClientSession(
            connector=connector, cookie_jar=aiohttp.DummyCookieJar(), max_field_size=2**16
        )
