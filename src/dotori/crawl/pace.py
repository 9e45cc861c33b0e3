"""How fast one site is asked."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC
from email.utils import parsedate_to_datetime

from dotori.crawl.network import Unreachable

MAX_PAUSE_SECONDS = 300


class Pace:
    def __init__(self, concurrency: int, delay: float) -> None:
        self.delay = delay
        self._slots = asyncio.Semaphore(concurrency)
        self._line = asyncio.Lock()
        self._last_start = self._paused_until = float("-inf")

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._slots:
            async with self._line:
                # A pause may begin during the wait, so the time is worked out again after it.
                while (wait := self._wait()) > 0:
                    await asyncio.sleep(wait)
                self._last_start = time.monotonic()
            yield

    def pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)

    def _wait(self) -> float:
        now = time.monotonic()
        if (pause := self._paused_until - now) > MAX_PAUSE_SECONDS:
            raise Unreachable(f"the site asks for a pause of {pause / 60:,.0f} minutes")
        return max(self._last_start + self.delay - now, pause)


def retry_after(header: str) -> float | None:
    """The seconds that a Retry-After header asks for, as a number or as a date."""
    if header.isdecimal():
        return float(header)
    try:
        date = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return date.replace(tzinfo=date.tzinfo or UTC).timestamp() - time.time()
