"""Run a coroutine as a blocking call that can be watched and stopped."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import Any, TypeVar

TICK_SECONDS = 0.2

Result = TypeVar("Result")


def run_blocking(work: Coroutine[Any, Any, Result], tick: Callable[[], None]) -> Result:
    """Call `tick` now and then. If it raises, or on Ctrl-C, the work is cancelled and waited for.

    The loop has a thread of its own, since the caller's may have one running, as in a notebook.
    """
    interrupted = Event()

    async def watch() -> Result:
        task = asyncio.create_task(work)
        try:
            while not task.done() and not interrupted.is_set():
                await asyncio.wait([task], timeout=TICK_SECONDS)
                if not task.done():
                    tick()
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
        return task.result()

    with ThreadPoolExecutor(1, "dotori-crawl") as thread:
        try:
            return thread.submit(asyncio.run, watch()).result()
        finally:
            interrupted.set()
