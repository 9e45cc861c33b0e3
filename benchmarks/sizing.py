"""What a deployment needs: disk for each document and event, and memory for one-machine work.

    ./dev cluster && ./dev bench sizing DATA_FOLDER [--part disk|memory]

disk    Each collection is built embedded, measured, migrated to the local cluster, and measured
        again. Sizes include the databases' indexes, and are of one copy, with no write-ahead log.
memory  The peak of a process that does nothing else, at two sizes. The slope is the cost of a unit.
"""

import argparse
import gzip
import os
import secrets
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from itertools import islice
from pathlib import Path

import httpx
import numpy as np
import psycopg

import dotori
from dotori.store.embeddings import EmbeddingStore
from tests.cluster.local import POSTGRES, SOLR_NODES

STORE = POSTGRES.url
NODES = [node.url for node in SOLR_NODES]
CORPORA = {
    "Products (online-retail)": "recs/online-retail/items.jsonl.gz",
    "Korean passages (ko-msmarco-mt)": "search/ko-msmarco-mt/corpus.jsonl.gz",
    "English abstracts (scifact)": "search/scifact/corpus.jsonl.gz",
}
REQUESTS = 5_000
VECTORS, DIMENSIONS = 10_000, 384

SOLVE = """
import sys, numpy as np
from dotori.indexing.link_ranks import _solve
links = int(sys.argv[1])
_solve(*np.random.default_rng(0).integers(1, links // 10, (2, links)), [])
"""


def sqlite_bytes(path: Path, *tables: str) -> int:
    query = f"""SELECT sum(pgsize) FROM dbstat JOIN sqlite_schema USING (name)
        WHERE tbl_name IN ({",".join("?" * len(tables))})"""
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query, tables).fetchone()[0]


def postgres_bytes(name: str, *tables: str) -> int:
    with psycopg.connect(STORE) as database:
        query = "SELECT pg_total_relation_size(%s)"
        return sum(database.execute(query, [f"dotori_{name}.{t}"]).fetchone()[0] for t in tables)


def solr_bytes(name: str) -> int:
    replies = (httpx.get(f"{node}/admin/cores?action=STATUS", trust_env=False) for node in NODES)
    cores = (core for reply in replies for core in reply.json()["status"].items())
    return sum(core["index"]["sizeInBytes"] for key, core in cores if name in key)


def use(shop: dotori.Collection, data: Path) -> None:
    """Give the products their events, logged searches and embeddings."""
    shop.track(data / "recs/online-retail/events.csv.gz")
    titles = [document["title"] for document in shop]
    for n in range(REQUESTS):
        shop.search(" ".join(titles[n % len(titles)].split()[:2]), user=n // 5, syntax="plain")
    with closing(EmbeddingStore(shop.folder)) as store:
        store.put("model", dict(enumerate(np.random.default_rng(0).random((VECTORS, DIMENSIONS)))))


def disk(data: Path, scratch: Path) -> None:
    print("| Bytes for each | Count | As JSON | SQLite | Embedded index | PostgreSQL | Solr |")
    print("|---|---|---|---|---|---|---|")

    def row(label: str, count: int, *sizes: int | None) -> None:
        cells = ("" if size is None else f"{size / count:,.0f}" for size in sizes)
        print(f"| {label} | {count:,} | {' | '.join(cells)} |", flush=True)

    for label, file in CORPORA.items():
        folder, others = scratch / (name := f"sizing_{secrets.token_hex(4)}"), []
        with dotori.open(folder) as collection:
            collection.load(data / file)
            if "Products" in label:
                use(collection, data)
                events = sum(1 for _ in collection.events())
                others = [
                    ("Event", events, "events", ["events", "users", "items", "baskets"]),
                    ("Logged search", REQUESTS, "events", ["requests"]),
                    (f"Embedding of {DIMENSIONS}", VECTORS, "embeddings", ["embeddings"]),
                ]
        stored = sqlite_bytes(folder / "store.sqlite", "documents")
        indexed = sum(path.stat().st_size for path in (folder / "index").iterdir())
        sizes = [sqlite_bytes(folder / f"{db}.sqlite", *tables) for _, _, db, tables in others]
        count = dotori.migrate(folder, store=STORE, index=NODES, shards=1, replicas=1).documents
        try:
            text = len(gzip.decompress((data / file).read_bytes()))
            on_cluster = postgres_bytes(name, "documents"), solr_bytes(name)
            row(label, count, text, stored, indexed, *on_cluster)
            for (kind, number, _, tables), size in zip(others, sizes, strict=True):
                row(kind, number, None, size, None, postgres_bytes(name, *tables), None)
        finally:
            dotori.migrate(folder, embedded=True)


def peak(*arguments: object) -> tuple[float, float]:
    """Bytes and CPU seconds."""
    with subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL) as run:
        _, status, usage = os.wait4(run.pid, 0)
    assert status == 0
    return 1024 * usage.ru_maxrss, usage.ru_utime + usage.ru_stime


def memory(data: Path, scratch: Path) -> None:
    def train(events: int) -> tuple[float, float]:
        with gzip.open(data / "recs/online-retail/events.csv.gz") as whole:
            (log := scratch / "log.csv").write_bytes(b"".join(islice(whole, 1 + events)))
        with dotori.open(folder := scratch / str(events)) as shop:
            shop.load(data / "recs/online-retail/items.jsonl.gz")
            shop.track(log)
        return peak("-m", "dotori", "train", folder)

    print("| Work | Sizes | Peak MB | CPU seconds | Bytes for each more |")
    print("|---|---|---|---|---|")
    for label, work, sizes in [
        ("PageRank, by links", lambda links: peak("-c", SOLVE, links), (2_000_000, 10_000_000)),
        ("Training, by events", train, (100_000, 390_000)),
    ]:
        work(sizes[0] // 10)  # Compiles the kernels.
        (small, quick), (large, slow) = map(work, sizes)
        print(
            f"| {label} | {sizes[0]:,} and {sizes[1]:,} "
            f"| {small / 1e6:,.0f} and {large / 1e6:,.0f} "
            f"| {quick:.0f} and {slow:.0f} | {(large - small) / (sizes[1] - sizes[0]):.0f} |",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--part", choices=["disk", "memory"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in (disk, memory):
            if options.part in (None, part.__name__):
                part(options.data, Path(scratch))


if __name__ == "__main__":
    main()
