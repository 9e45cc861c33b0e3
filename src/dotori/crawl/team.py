"""On a cluster, several workers share a crawl. One leads, and the others fetch and parse for it.

The leader keeps the queue and each site's pace, so a team is as polite as one crawler, and finds
what one would find. A helper stores nothing, so its death costs only the pages in its hands.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from secrets import token_hex
from typing import Any

from dotori.crawl.fetching import Fetcher
from dotori.crawl.network import Unreachable
from dotori.crawl.outcomes import Failed, Outcome, packed, unpacked
from dotori.crawl.robots import Robots
from dotori.crawl.visiting import Visit
from dotori.store.visits import Order, Visits

POLL_SECONDS = 0.01
BEAT_SECONDS = 0.25
SILENCE_SECONDS = 10.0
"""A helper that has not been heard of for this long is given up."""


class Leader:
    """Gives each visit to whoever has the fewest in hand, which may be the leader itself."""

    def __init__(self, visits: Visits, own: Visit, fetcher: Fetcher, robots: Robots) -> None:
        self._visits = visits
        self._own = own
        self._fetcher = fetcher
        self._robots = robots
        self._heard: dict[str, tuple[int, float]] = {}
        """Each helper's count of beats, and when it was first seen."""
        self._alive: list[str] = []
        self._in_hand: Counter[str | None] = Counter()
        self._orders: list[Order] = []
        self._awaited: dict[tuple[str, str], asyncio.Future[Outcome | None]] = {}

    async def visit(self, url: str, depth: int) -> Outcome:
        helper = min([None, *self._alive], key=self._in_hand.__getitem__)
        self._in_hand[helper] += 1
        try:
            outcome = await self._delegate(helper, url, depth) if helper else None
            # What failed may have failed on that machine alone.
            if outcome is None or isinstance(outcome, Failed):
                outcome = await self._own(url, depth)
            return outcome
        finally:
            self._in_hand[helper] -= 1

    async def during(self, walk: Awaitable[None]) -> None:
        """Keep in touch with the helpers for as long as a walk takes. An error ends both."""
        tasks = [asyncio.ensure_future(each) for each in (walk, self._keep_in_touch())]
        try:
            ended, _ = await asyncio.wait(tasks, return_when="FIRST_COMPLETED")
            ended.pop().result()
        finally:
            await _cancel(tasks)

    async def _keep_in_touch(self) -> None:
        while True:
            self._note(await asyncio.to_thread(self._visits.beats))
            orders, self._orders = self._orders, []
            if self._awaited:
                for helper, url, body in await asyncio.to_thread(self._visits.exchange, orders):
                    self._settle(helper, url, unpacked(body))
                for helper, url in [key for key in self._awaited if key[0] not in self._alive]:
                    self._settle(helper, url, None)
            await asyncio.sleep(POLL_SECONDS if self._alive else BEAT_SECONDS)

    async def _delegate(self, helper: str, url: str, depth: int) -> Outcome | None:
        with suppress(Unreachable):
            await self._robots.rules(url)
            # A site that wants a delay gains nothing, and the way to a helper would blur it.
            if not (pace := self._fetcher.pace(url)).delay:
                async with pace.turn():
                    answer = asyncio.get_running_loop().create_future()
                    self._awaited[helper, url] = answer
                    self._orders.append((helper, url, depth))
                    outcome: Outcome | None = await answer
                    return outcome
        return None

    def _settle(self, helper: str, url: str, outcome: Outcome | None) -> None:
        if (answer := self._awaited.pop((helper, url), None)) and not answer.cancelled():
            answer.set_result(outcome)

    def _note(self, beats: dict[str, int]) -> None:
        now = time.monotonic()
        for helper, count in beats.items():
            if helper not in self._heard or self._heard[helper][0] != count:
                self._heard[helper] = count, now
        self._alive = [each for each in beats if now - self._heard[each][1] < SILENCE_SECONDS]


async def serve_leader(
    visits: Visits, visit: Visit, is_over: Callable[[], bool], advance: Callable[[int], None]
) -> None:
    """Make the visits that the leader hands out, and count them."""
    helper, done, beat_at = token_hex(6), 0, 0.0
    running: dict[str, asyncio.Future[Outcome]] = {}
    try:
        while True:
            ended = {url: packed(task.result()) for url, task in running.items() if task.done()}
            if ended or time.monotonic() > beat_at:
                if is_over():
                    return
                await asyncio.to_thread(visits.beat, helper, ended)
                beat_at = time.monotonic() + BEAT_SECONDS
                running = {url: task for url, task in running.items() if url not in ended}
                advance(done := done + len(ended))
            for url, depth in (await asyncio.to_thread(visits.orders, helper)).items():
                if url not in running:
                    running[url] = asyncio.ensure_future(visit(url, depth))
            await asyncio.sleep(POLL_SECONDS)
    finally:
        await _cancel(running.values())


async def _cancel(tasks: Collection[asyncio.Future[Any]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
