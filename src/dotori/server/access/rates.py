"""A limit on each visitor's rate, which all workers count together."""

import secrets
import time
from ipaddress import IPv6Address
from multiprocessing.sharedctypes import RawArray

from xxhash import xxh3_64_intdigest

from dotori.server.errors import RateLimited

SLOTS = 2**18
BURST_SECONDS = 5
"""A visitor may spend this many seconds' allowance at once."""


class RateLimiter:
    """The generic cell rate algorithm: a slot holds the time up to which its allowance is spent.

    There is no lock for a dying worker to keep. A race lets one extra request through.
    """

    def __init__(self, per_second: float) -> None:
        self._per_second = per_second
        self._spent_until = RawArray("d", SLOTS)
        self._seed = secrets.randbits(64)

    def admit(self, visitor: str) -> None:
        if not self._per_second:
            return
        slot = xxh3_64_intdigest(visitor.encode(), self._seed) % SLOTS
        now = time.monotonic()
        spent_until = max(self._spent_until[slot], now)
        if spent_until - now >= BURST_SECONDS:
            raise RateLimited(
                f"The limit is {self._per_second:g} requests a second. Wait a moment, and retry."
            )
        self._spent_until[slot] = spent_until + 1 / self._per_second


def network_of(host: str) -> str:
    """One subscriber has a whole /64 of IPv6 addresses to choose from."""
    try:
        address = IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or address.exploded[:19])
