"""Run short work on a thread, while the event loop stands still for it.

Threads that run together fight for the GIL at each call of a kernel, which costs more than the
kernels gain. Work on the loop's own thread would be cheapest, but then one slow search would hold
up all others. So the loop waits a moment, and goes on only beside work that turns out to be slow.
"""

import asyncio
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

Outcome = TypeVar("Outcome")

TURN_SECONDS = 0.005
"""Python's own interval between threads."""
MAX_THREADS = 40


class Turns:
    """For one event loop."""

    def __init__(self) -> None:
        self._idle: list[SimpleQueue[_Job[Any]]] = []
        self._room = asyncio.Semaphore(MAX_THREADS)

    async def run(self, work: Callable[[], Outcome]) -> Outcome:
        async with self._room:
            inbox = self._idle.pop() if self._idle else _new_thread()
            inbox.put(job := _Job(work))
            if not job.running.acquire(timeout=TURN_SECONDS):
                await job.finished()
            self._idle.append(inbox)
        return job.outcome()


class _Job(Generic[Outcome]):
    """A `Future` would do, at several times the cost."""

    _value: Outcome
    _error: BaseException | None = None
    _wake: Callable[[], object] | None = None

    def __init__(self, work: Callable[[], Outcome]) -> None:
        self._work = work
        self.running = threading.Lock()
        self.running.acquire()

    def run(self) -> None:
        try:
            self._value = self._work()
        except BaseException as error:
            self._error = error
        self.running.release()
        if self._wake:
            self._wake()

    async def finished(self) -> None:
        loop, done = asyncio.get_running_loop(), asyncio.Event()
        # It is set before the lock is looked at, so an end in between is not missed.
        self._wake = lambda: loop.is_closed() or loop.call_soon_threadsafe(done.set)
        if self.running.locked():
            await done.wait()

    def outcome(self) -> Outcome:
        if self._error:
            raise self._error
        return self._value


def _new_thread() -> SimpleQueue[_Job[Any]]:
    def serve() -> None:
        while True:
            inbox.get().run()

    inbox: SimpleQueue[_Job[Any]] = SimpleQueue()
    threading.Thread(target=serve, daemon=True).start()
    return inbox
