"""Tell anonymous visitors apart, and from crawlers, with no cookie and no stored address."""

import re
import time
from hashlib import blake2b
from zlib import crc32

from starlette.requests import HTTPConnection

from dotori.model.values import SECONDS_PER_DAY
from dotori.server.access.rates import network_of

VISITORS_PER_ADDRESS = 16
"""An office shares an address. But a script that changes its user agent must not be a crowd."""

# Cubot makes phones.
_BOT = re.compile(r"(?<!cu)bot\b|crawl|spider|slurp|yeti/|daum(oa)?/|externalhit|lighthouse")


def visitor_of(connection: HTTPConnection, salt: bytes) -> str:
    """A name that lasts for the day."""
    address = network_of(connection.client.host if connection.client else "")
    browser = crc32(_agent(connection).encode()) % VISITORS_PER_ADDRESS
    who = f"{time.time() // SECONDS_PER_DAY} {address} {browser}"
    return blake2b(who.encode(), digest_size=8, key=salt).hexdigest()


def is_bot(connection: HTTPConnection) -> bool:
    """Whether it says so itself. Those that do not are told by how much they search."""
    return bool(_BOT.search(_agent(connection).lower()))


def _agent(connection: HTTPConnection) -> str:
    return connection.headers.get("user-agent", "")
