"""A part of `scale`: age a collection one write at a time, and compare it with a fresh build.

Of every five writes, three replace a document's text, one deletes a document, and one adds a new
one, so the size holds. Segments come and go, so searches are timed at many moments.
"""

import time
from collections import Counter
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path
from random import Random
from unittest.mock import patch

import dotori
from benchmarks import corpora
from dotori.store.documents import RETIRED_SECONDS

MOMENTS = 20
WRITES_BETWEEN_MOMENTS = 13
QUERIES_AT_A_MOMENT = 100
STRATEGIES = "keyword", "bm25"


def megabytes_in(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def writes(collection: dotori.Collection, ids: list[str]) -> Iterator[object]:
    """Each step makes one write."""
    random = Random(0)
    texts = (document["text"] for seed in count(1) for document in corpora.synthetic(10_000, seed))
    for number in count():
        for id in random.sample(ids, 3):
            yield collection.update([{"id": id, "text": next(texts)}])
        yield collection.delete([ids[place := random.randrange(len(ids))]])
        ids[place] = f"new/{number}"
        yield collection.add([{"id": ids[place], "text": next(texts)}])


def churn(root: Path, size: int, write_count: int) -> None:
    documents = corpora.synthetic(size)
    # No query comes twice, since a segment remembers how many of its live rows hold a word.
    queries = cycle(corpora.queries(documents, 3, 2 * (MOMENTS + 1) * QUERIES_AT_A_MOMENT))
    seconds = Counter[tuple[str, Path]]()
    with dotori.open(root / "aged") as aged, dotori.open(root / "fresh") as fresh:
        aged.add(documents)
        steps = writes(aged, [document["id"] for document in documents])
        wall, cpu = time.perf_counter(), time.process_time()
        sum(1 for _ in islice(steps, write_count))
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        fresh.add(iter(aged))
        for query in islice(queries, QUERIES_AT_A_MOMENT):
            assert len({tuple(top_ten(c, query, "bm25").values()) for c in (aged, fresh)}) == 1
            top_ten(aged, query, "keyword")
        # Whichever goes second finds the query's words already analysed.
        for order in [(aged, fresh), (fresh, aged)] * (MOMENTS // 2):
            list(islice(steps, WRITES_BETWEEN_MOMENTS))
            for strategy in STRATEGIES:
                asked = list(islice(queries, QUERIES_AT_A_MOMENT))
                for collection in order:
                    started = time.thread_time()
                    for query in asked:
                        top_ten(collection, query, strategy)
                    seconds[strategy, collection.folder] += time.thread_time() - started

    print(f"\n| {size:,} documents | After {write_count:,} writes | Fresh | Ratio |")
    print("|---|---|---|---|")
    for strategy in STRATEGIES:
        each = (seconds[strategy, c.folder] / MOMENTS / QUERIES_AT_A_MOMENT for c in (aged, fresh))
        print_row(f"`{strategy}` search, µs", *(1e6 * taken for taken in each))
    print_row("On disk at once, MB", megabytes_in(aged.folder), megabytes_in(fresh.folder))
    # A write drops the replaced versions that have been kept long enough.
    later = time.time() + RETIRED_SECONDS + 1
    with patch("time.time", return_value=later), dotori.open(aged.folder) as reopened:
        reopened.add([{"id": "last"}])
    print_row("Ten minutes later, MB", megabytes_in(aged.folder), megabytes_in(fresh.folder))
    print_row("Of that, the index", *(megabytes_in(c.folder / "index") for c in (aged, fresh)))
    print(f"A write: {1e3 * cpu / write_count:.1f} ms, {1e3 * wall / write_count:.1f} by the wall.")


def top_ten(collection: dotori.Collection, query: str, strategy: str) -> dict[str, float]:
    return {h.id: h.score for h in collection.search(query, strategy=strategy, log=False).hits}


def print_row(name: str, aged: float, fresh: float) -> None:
    print(f"| {name} | {aged:,.0f} | {fresh:,.0f} | {aged / fresh:.2f} |", flush=True)
