"""Threads that share out short jobs."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Crew:
    """The caller works too, and each thread wakes once for all the jobs that it takes."""

    def __init__(self, size: int) -> None:
        self._helpers = size - 1
        self._pool = ThreadPoolExecutor(size)

    def map(self, do: Callable[[Job], Outcome], jobs: Sequence[Job]) -> list[Outcome]:
        waiting = iter(range(len(jobs)))
        outcomes: dict[int, Outcome] = {}

        def work() -> None:
            for number in waiting:
                outcomes[number] = do(jobs[number])

        helpers = [self._pool.submit(work) for _ in range(self._helpers)]
        work()
        for helper in helpers:
            # On a busy machine, a helper may not even have started by now.
            if not helper.cancel():
                helper.result()
        return [outcomes[number] for number in range(len(jobs))]

    def close(self) -> None:
        self._pool.shutdown()
