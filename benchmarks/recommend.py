"""Recommendations after a plain train(), through the public interface, on public logs.

    ./dev bench recommend --data DATA [--sets gowalla kmrd] [--users 3000]

online-retail, movietweetings, kmrd
    Each (user, item) pair's first event. Train up to the 90th percentile of the times, and test on
    the later events, whatever their ratings, of users who have both. nDCG@10.
gowalla          The fixed split, with no timestamps. Recall@20. Also time and memory, against the
                 implicit library's ALS (64 factors, 15 iterations) and its bare recommend.
amazon-beauty    Each user's last item is the test. Events are in order, with no timestamps. HR@10.
ml-latest-small  RMSE on a seeded random fifth of the ratings, against biases alone.

Every list ranks the whole catalogue, less the user's training items. The figures of the single
models come from a sample of the users, on which the default is measured too.
"""

import argparse
import csv
import gzip
import json
import resource
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from math import log2
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np

import dotori

SINGLES = ("popular", "trending", "content", "item_knn", "user_knn", "als", "gf_cf", "next")
SAMPLE_FOR_SINGLES = 1_000
TIMED_REQUESTS = 1_000

Event = dict[str, Any]
Metric = Callable[[list[str], set[str]], float]


class Task(NamedTuple):
    items: list[dict[str, Any]]
    events: list[Event]
    wanted: dict[str, set[str]]
    metric_name: str
    metric: Metric
    limit: int = 10


def ndcg(shown: list[str], wanted: set[str]) -> float:
    gain = sum(1 / log2(rank + 2) for rank, id in enumerate(shown) if id in wanted)
    return gain / sum(1 / log2(rank + 2) for rank in range(min(10, len(wanted))))


def recall(shown: list[str], wanted: set[str]) -> float:
    return len(wanted.intersection(shown)) / len(wanted)


def lines(path: Path) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return list(file)


def items_in(folder: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, lines(folder / "items.jsonl.gz")))


def by_time(folder: Path) -> Task:
    firsts: dict[tuple[str, str], Event] = {}
    rows = csv.DictReader(lines(folder / "events.csv.gz"))
    for row in sorted(rows, key=lambda row: int(row["timestamp"])):
        event: Event = {name: row[name] for name in ("user", "item", "basket") if name in row}
        event |= {name: int(row[name]) for name in ("timestamp", "rating") if name in row}
        firsts.setdefault((row["user"], row["item"]), event)
    cut = np.quantile([event["timestamp"] for event in firsts.values()], 0.9)
    events = [event for event in firsts.values() if event["timestamp"] <= cut]
    known, wanted = {event["user"] for event in events}, defaultdict(set)
    for (user, item), event in firsts.items():
        if event["timestamp"] > cut and user in known:
            wanted[user].add(item)
    return Task(items_in(folder), events, wanted, "nDCG@10", ndcg)


def by_fixed_split(folder: Path) -> Task:
    train, test = (
        [line.split() for line in lines(folder / f"{n}.txt.gz")] for n in ("train", "test")
    )
    events = [{"user": user, "item": item} for user, *items in train for item in items]
    ids = dict.fromkeys(item for _, *items in train + test for item in items)
    wanted = {user: set(items) for user, *items in test if items}
    return Task([{"id": id} for id in ids], events, wanted, "Recall@20", recall, 20)


def by_last_item(folder: Path) -> Task:
    histories = defaultdict(list)
    rows = csv.DictReader(lines(folder / "events.csv.gz"))
    for row in sorted(rows, key=lambda row: int(row["position"])):
        histories[row["user"]].append(row["item"])
    events = [{"user": user, "item": id} for user, ids in histories.items() for id in ids[:-1]]
    wanted = {user: {ids[-1]} for user, ids in histories.items()}
    return Task(items_in(folder), events, wanted, "HR@10", recall)


TASKS = {
    "online-retail": by_time,
    "movietweetings": by_time,
    "kmrd": by_time,
    "amazon-beauty": by_last_item,
    "gowalla": by_fixed_split,
}
RATINGS = "ml-latest-small"


def rank(folder: Path, scratch: Path, most_users: int | None) -> tuple[str, str]:
    """A row of the main table, and for gowalla a table of costs."""
    task = TASKS[folder.name](folder)
    users = np.random.default_rng(0).permutation(sorted(task.wanted))[:most_users].tolist()
    with dotori.open(scratch) as collection:
        collection.add(task.items)
        collection.track(task.events)
        report = collection.train()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        gigabytes = peak / (2**30 if sys.platform == "darwin" else 2**20)

        def score(user: str, strategy: str) -> float:
            hits = collection.recommend(user=user, limit=task.limit, strategy=strategy).hits
            return task.metric([hit.id for hit in hits], task.wanted[user])

        scores = [score(user, "default") for user in users]
        sample = users[:SAMPLE_FOR_SINGLES]
        trained = (name for name in SINGLES if name not in report.untrained)
        singles = {name: fmean(score(user, name) for user in sample) for name in trained}
        is_timed = folder.name == "gowalla"
        costs = compare_costs(collection, task, users, report.seconds) if is_timed else ""
    best = max(singles, key=singles.__getitem__)
    sampled = f" (a sample of {len(task.wanted):,})" if len(users) < len(task.wanted) else ""
    row = (
        f"| {folder.name} | {len(users):,}{sampled} | {task.metric_name} | **{fmean(scores):.4f}** "
        f"| {report.default} | {best} {singles[best]:.4f} against "
        f"{fmean(scores[: len(sample)]):.4f} | {report.seconds:.0f} s | {gigabytes:.2f} GB |"
    )
    return row, costs


def compare_costs(collection: Any, task: Task, users: list[str], training: float) -> str:
    from implicit.cpu.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix
    from threadpoolctl import threadpool_limits

    places = [[int(event[name]) for event in task.events] for name in ("user", "item")]
    matrix = csr_matrix((np.ones(len(task.events), np.float32), places))
    with threadpool_limits(1, "blas"):
        peer = AlternatingLeastSquares(64, iterations=15, random_state=0)
        fit = seconds(peer.fit, matrix, show_progress=False)
    ours, theirs = [], []
    # In turns of a hundred, so that each side has warm caches and both meet the same load.
    for turn in np.array_split(users[:TIMED_REQUESTS], 10):
        ours += [seconds(collection.recommend, user=user, limit=10) for user in turn.tolist()]
        theirs += [seconds(peer.recommend, row, matrix[row], 10) for row in map(int, turn)]
    call, bare = 1_000 * median(ours), 1_000 * median(theirs)
    return (
        "| gowalla | Dotori | implicit | Ratio |\n|---|---|---|---|\n"
        f"| train | {training:.1f} s | {fit:.1f} s | {training / fit:.1f} |\n"
        f"| recommend, median | {call:.2f} ms | {bare:.2f} ms | {call / bare:.1f} |"
    )


def seconds(work: Callable[..., Any], *arguments: Any, **options: Any) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def predict(folder: Path, scratch: Path) -> str:
    rows = csv.DictReader(lines(folder / "ratings.csv.gz"))
    events = [
        {"user": user, "item": item, "rating": float(rating), "timestamp": int(moment)}
        for user, item, rating, moment in map(dict.values, rows)
    ]
    hidden = np.random.default_rng(0).random(len(events)) < 0.2
    train = [event for event, hide in zip(events, hidden, strict=True) if not hide]
    tests: dict[str, dict[str, float]] = defaultdict(dict)
    for row in np.flatnonzero(hidden):
        tests[events[row]["user"]][events[row]["item"]] = events[row]["rating"]
    baseline = biases(train)
    errors: dict[str, list[float]] = defaultdict(list)
    with dotori.open(scratch) as collection:
        collection.load(folder / "movies.csv.gz")
        collection.track(train)
        collection.train()
        for user, given in tests.items():
            errors["biases alone"] += [baseline(user, id) - given[id] for id in given]
            for name in ("funk_svd", "item_knn", "user_knn"):
                told = collection.predict_ratings(user, list(given), strategy=name)
                errors[name] += [(told[id] or baseline(user, id)) - given[id] for id in given]
    cells = " | ".join(f"{fmean(e * e for e in each) ** 0.5:.4f}" for each in errors.values())
    return f"| {folder.name} | {' | '.join(errors)} |\n{'|---' * 5}|\n| RMSE | {cells} |"


def biases(events: list[Event], prior: float = 5) -> Callable[[str, str], float]:
    """The mean, plus regularised offsets of users and items, fitted in turn."""
    mean = fmean(event["rating"] for event in events)
    offsets: dict[str, dict[str, float]] = {"user": {}, "item": {}}
    for side, other in [("item", "user"), ("user", "item")] * 10:
        residuals = defaultdict(list)
        for event in events:
            residuals[event[side]].append(
                event["rating"] - mean - offsets[other].get(event[other], 0)
            )
        offsets[side] = {id: sum(each) / (len(each) + prior) for id, each in residuals.items()}
    return lambda user, item: min(
        5, max(0.5, mean + offsets["user"].get(user, 0) + offsets["item"].get(item, 0))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Benchmark recommendations.")
    parser.add_argument("--data", type=Path, required=True, help="The folder that holds recs/.")
    parser.add_argument("--sets", nargs="+", choices=[*TASKS, RATINGS], default=[*TASKS, RATINGS])
    parser.add_argument("--users", type=int, help="Test a seeded sample of this many users.")
    arguments = parser.parse_args()
    print(
        "| Set | Users | Metric | Default | Served by | Best single model | Train | Peak memory |"
    )
    print("|---" * 8 + "|", flush=True)
    tables = []
    for name in arguments.sets:
        folder = arguments.data / "recs" / name
        # A process for each set, so that its peak memory is its own.
        with (
            tempfile.TemporaryDirectory() as scratch,
            ProcessPoolExecutor(1, get_context("spawn")) as process,
        ):
            if name == RATINGS:
                tables.append(process.submit(predict, folder, Path(scratch)).result())
                continue
            row, costs = process.submit(rank, folder, Path(scratch), arguments.users).result()
            print(row, flush=True)
            tables.append(costs)
    print("", *filter(None, tables), sep="\n\n")


if __name__ == "__main__":
    main()
