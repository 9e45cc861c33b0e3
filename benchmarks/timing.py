"""Time several ways of answering queries, so that a noisy moment hits them all alike."""

import time
from collections.abc import Callable

ROUNDS = 7

Job = tuple[Callable[[str], object], list[str]]


def milliseconds_each(jobs: dict[str, Job]) -> dict[str, float]:
    """The jobs take turns, and the best of each one's means counts."""
    best = dict.fromkeys(jobs, float("inf"))
    for _ in range(ROUNDS):
        for name, (answer, queries) in jobs.items():
            started = time.perf_counter()
            for query in queries:
                answer(query)
            best[name] = min(best[name], 1_000 * (time.perf_counter() - started) / len(queries))
    return best
