"""What logging adds to a search, and how long the log takes to read.

    ./dev bench analytics [--searches 100000]

The collection is the demo shop, whose searches are so quick that logging weighs most. Times are CPU
time, so they include the log's own thread. Mining is checked against the wordings that the demo's
judgments make equal, and on a log where clicks depend on position alone.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from functools import partial

import dotori
from dotori.demo.searchers import HISTORY, store_judgments
from dotori.demo.shop import read_sample, stock
from dotori.insights import evidence

ROUNDS = 5
REPEATS = 40


def cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def cost_of_logging(shop: dotori.Collection) -> None:
    queries = [query for wordings, _ in read_sample("searches") for query in wordings] * REPEATS

    def search(log: bool) -> None:
        for query in queries:
            shop.search(query, log=log)
        shop._parts.behaviour.requests.flush()

    rounds = [[cpu_seconds(partial(search, log)) for log in (False, True)] for _ in range(ROUNDS)]
    bare, logged = (1e6 * min(times) / len(queries) for times in zip(*rounds, strict=True))
    print(f"A search: {bare:.0f} µs, and {logged:.0f} µs with its log entry ({logged / bare:.2f}x)")


def cost_of_reading(shop: dotori.Collection, searches: int) -> None:
    jobs = {
        "simulate": partial(shop.simulate, **HISTORY | {"searches": searches}),
        "analytics": partial(shop.analytics, days=31, traffic="simulated"),
        "proposals": partial(shop.synonyms.proposals, traffic="simulated"),
        "evidence": partial(evidence, shop._parts.behaviour.requests, simulated=True),
    }
    for name, job in jobs.items():
        print(f"{name}: {searches / cpu_seconds(job):,.0f} searches a second")


def check_proposals(shop: dotori.Collection, clicks: str) -> None:
    true = {frozenset(wordings) for wordings, _ in read_sample("searches") if len(wordings) == 2}
    found = {frozenset(each.words) for each in shop.synonyms.proposals(limit=1_000)}
    print(f"Clicks by {clicks}: {len(found & true)} right proposals, {len(found - true)} wrong")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--searches", type=int, default=100_000)
    searches = parser.parse_args().searches
    with tempfile.TemporaryDirectory() as folder, dotori.open(folder) as shop:
        stock(shop)
        store_judgments(shop)
        cost_of_logging(shop)
        cost_of_reading(shop, searches)
        check_proposals(shop, "relevance")
        shop.erase_simulated()
        shop.simulate(**HISTORY | {"searches": searches, "clicks": "position"})
        check_proposals(shop, "position")


if __name__ == "__main__":
    main()
