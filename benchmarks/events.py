"""Load event logs, against Python's csv module writing the same rows to a bare SQLite table.

    ./dev bench events [--data FOLDER] [--sizes 1000000 2000000]

The peer checks nothing, finds no duplicates and builds no index, so it is a floor. Each load is a
process of its own, and its time is that process's CPU time. Made-up logs have skewed users and
items in random order, which is the hard case for the index by user.
"""

import argparse
import csv
import gzip
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import dotori

ITEMS = 100_000
ROWS_AT_ONCE = 100_000


def write_log(path: Path, size: int) -> None:
    chance = np.random.default_rng(0)
    with path.open("w") as text:
        text.write("userId,movieId,rating,timestamp\n")
        for start in range(0, size, ROWS_AT_ONCE):
            count = min(ROWS_AT_ONCE, size - start)
            users, items = (chance.random((2, count)) ** 2 * [[size // 20], [ITEMS]]).astype(int)
            times = 1_600_000_000 + np.arange(start, start + count)
            columns = users, items, chance.integers(1, 6, count), times
            rows = zip(*(column.tolist() for column in columns), strict=True)
            text.writelines("{},{},{},{}\n".format(*row) for row in rows)


def bare_load(log: Path, target: Path) -> float:
    start = time.process_time()
    with gzip.open(log, "rt") if log.suffix == ".gz" else log.open() as text:
        width = len(next(rows := csv.reader(text)))
        with (connection := sqlite3.connect(target)):
            connection.execute(f"CREATE TABLE t ({','.join(f'c{n}' for n in range(width))})")
            connection.executemany(f"INSERT INTO t VALUES ({','.join('?' * width)})", rows)
        connection.close()
    target.unlink()
    return time.process_time() - start


def track(folder: Path, log: Path) -> tuple[dict[str, Any], float, float]:
    """The report, the CPU seconds and the peak memory in MB."""
    command = [sys.executable, "-m", "dotori", "track", str(folder), str(log), "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        report = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    return report, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def measure(name: str, folder: Path, log: Path) -> None:
    dotori.open(folder).close()
    floor = bare_load(log, folder.with_suffix(".sqlite"))
    report, seconds, megabytes = track(folder, log)
    rows = report["tracked"] + report["duplicates"]
    size = (folder / "events.sqlite").stat().st_size / 2**20
    print(
        f"| {name} | {report['tracked']:,} | {report['duplicates']:,} | {rows / seconds:,.0f} "
        f"| {seconds / floor:.1f} | {megabytes:,.0f} | {size:,.0f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path)
    parser.add_argument("--sizes", type=int, nargs="*", default=[1_000_000, 2_000_000])
    options = parser.parse_args()
    print("| Log | Tracked | Duplicates | Rows/s | Time over the floor | Peak MB | MB on disk |")
    print("|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if options.data:
            raw = options.data / "recs/online-retail/raw.csv.gz"
            measure("online-retail, raw", scratch / "retail", raw)
            measure("The same again", scratch / "retail", raw)
        for size in options.sizes:
            write_log(scratch / "log.csv", size)
            measure("Made-up ratings", scratch / str(size), scratch / "log.csv")


if __name__ == "__main__":
    main()
