"""Whether Dotori holds as a collection grows, ages and stays up. It needs Linux.

    ./dev bench scale [PART...]

documents  Build, open, search and write to collections of each of --documents.
events     The same for logs of each of --events.
churn      Search time and disk use after --writes single writes, against a fresh build.
soak       A server's memory and open files, over --minutes of mixed load.

Times are CPU time unless they say otherwise. What is compared takes turns.
"""

import argparse
import multiprocessing
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import mean, median
from typing import Any

import dotori
from benchmarks import corpora, events
from benchmarks.churn import churn, megabytes_in
from benchmarks.soak import soak, status_megabytes

DOCUMENTS_AT_ONCE = 20_000
OPENINGS = 5
CALLS = 200


def print_table(title: str, sizes: list[int], columns: list[dict[str, float]]) -> None:
    print(f"\n| {title} |", *(f"{size:,} |" for size in sizes))
    print("|---" * (len(sizes) + 1) + "|")
    for name in columns[0]:
        figures = (column[name] for column in columns)
        print(f"| {name} |", *(f"{f:,.{0 if f >= 100 else 1}f} |" for f in figures), flush=True)


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    """In a process of its own, so that nothing earlier counts in its peak memory."""
    with multiprocessing.get_context("spawn").Pool(1) as process:
        return process.apply(work, arguments)


def build(folder: Path, size: int) -> dict[str, float]:
    inventing = 0.0

    def stream() -> Iterator[corpora.Document]:
        nonlocal inventing
        for first in range(0, size, DOCUMENTS_AT_ONCE):
            started = time.thread_time()
            batch = corpora.synthetic(min(DOCUMENTS_AT_ONCE, size - first), first, first)
            inventing += time.thread_time() - started
            yield from batch

    with tempfile.TemporaryDirectory() as scratch, dotori.open(scratch) as warm_up:
        warm_up.add(corpora.synthetic(100))
    wall, cpu = time.perf_counter(), time.process_time()
    with dotori.open(folder) as collection:
        collection.add(stream())
        assert len(collection) == size
    return {
        "Build, wall seconds with making the text": time.perf_counter() - wall,
        "Build, µs a document": 1e6 * (time.process_time() - cpu - inventing) / size,
        "Peak memory, MB": status_megabytes("self", "VmHWM"),
        "On disk, MB": megabytes_in(folder),
    }


def milliseconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return 1_000 * (time.process_time() - started)


def in_use(
    folders: list[Path], jobs: dict[str, Callable[[dotori.Collection, int], object]]
) -> list[dict[str, float]]:
    """Opening, the first job's first call after that, and then the mean of each job's calls."""
    (first_name, first_job), *_ = jobs.items()
    openings: dict[Path, list[tuple[float, float]]] = {folder: [] for folder in folders}
    for _ in range(OPENINGS):
        for folder in folders:
            opening = milliseconds(lambda folder=folder: dotori.open(folder).close())
            with dotori.open(folder) as collection:
                openings[folder].append((opening, milliseconds(partial(first_job, collection, 0))))
    names = "Open and close, ms", f"{first_name}, first after opening, ms"
    columns = [
        dict(zip(names, map(median, zip(*times, strict=True)), strict=True))
        for times in openings.values()
    ]
    with ExitStack() as stack:
        collections = [stack.enter_context(dotori.open(folder)) for folder in folders]
        for name, job in jobs.items():
            for number in range(CALLS, CALLS + 20):  # These load the code.
                for collection in collections:
                    job(collection, number)
            turns = [[milliseconds(partial(job, c, n)) for c in collections] for n in range(CALLS)]
            for column, times in zip(columns, zip(*turns, strict=True), strict=True):
                column[f"{name}, ms"] = mean(times)
    return columns


def documents(options: argparse.Namespace, root: Path) -> None:
    folders, builds = [root / str(size) for size in options.documents], []
    for folder, size in zip(folders, options.documents, strict=True):
        builds.append(apart(build, folder, size))
    print_table("Documents", options.documents, builds)
    others = corpora.synthetic(2 * CALLS, seed=1)
    queries = corpora.queries(others, 3, 2 * CALLS)
    jobs = {
        "Search": lambda c, n: c.search(queries[n], log=False).hits,
        "Add one": lambda c, n: c.add([others[n] | {"id": f"new/{n}"}]),
        "Update one": lambda c, n: c.update([others[n] | {"id": f"s/{spread(c, n)}"}]),
        "Delete one": lambda c, n: c.delete([f"s/{spread(c, n)}"]),
    }
    print_table("Documents", options.documents, in_use(folders, jobs))


def spread(collection: dotori.Collection, number: int) -> int:
    """A different one of the built documents for each call, from all over the collection."""
    return number * int(collection.folder.name) // (2 * CALLS)


def logs(options: argparse.Namespace, root: Path) -> None:
    folders, loads = [root / str(size) for size in options.events], []
    for folder, size in zip(folders, options.events, strict=True):
        with dotori.open(folder) as collection:
            collection.add({"id": item} for item in range(events.ITEMS))
        events.write_log(root / "log.csv", size)
        _, seconds, peak = apart(events.track, folder, root / "log.csv")
        load = {"Load, µs an event": 1e6 * seconds / size, "Peak memory, MB": peak}
        loads.append(load | {"On disk, MB": megabytes_in(folder)})
    print_table("Events", options.events, loads)
    jobs = {
        "Recommend, untrained": lambda c, n: c.recommend(100 * n + 1_000, log=False).hits,
        "Track one": lambda c, n: c.track([{"user": n, "item": n, "type": "click"}]),
    }
    print_table("Events", options.events, in_use(folders, jobs))


PARTS = {
    "documents": documents,
    "events": logs,
    "churn": lambda options, root: churn(root, options.churned, options.writes),
    "soak": lambda options, root: soak(root, options.minutes),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(PARTS))
    parser.add_argument("--documents", type=int, nargs="+", default=[10**5, 10**6, 10**7])
    parser.add_argument("--events", type=int, nargs="+", default=[10**6, 10**7])
    parser.add_argument("--churned", type=int, default=100_000, help="Documents that churn.")
    parser.add_argument("--writes", type=int, default=100_000)
    parser.add_argument("--minutes", type=float, default=10)
    options = parser.parse_args()
    for name in options.parts:
        with tempfile.TemporaryDirectory() as root:
            PARTS[name](options, Path(root))


if __name__ == "__main__":
    main()
