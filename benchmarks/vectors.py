"""Recall, latency and memory of the vector index, beside bare faiss and LanceDB.

    ./dev bench vectors [--size 200000]

Each engine builds in one process and searches in a fresh one, on one thread. A peer is shown at
its fastest setting that reaches the recall asked for, chosen afresh for each filter with the
answers in hand. Dotori has no setting. Filters are ready-made masks, except for LanceDB, which
takes them only as SQL over indexed columns.
"""

import argparse
import multiprocessing
import os
import re
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

DIMENSIONS = 384
QUERIES = 100
K = 10
RECALL = 0.95
SHARES = (0.5, 0.05, 0.001)
FILTERS = [None, *((column, share) for column in ("random", "clustered") for share in SHARES)]


def make_data(folder, size):
    """Clusters of uneven size within broader topics, spread along a few directions each."""
    random = np.random.default_rng(0)
    clusters = size // 200
    topics = random.standard_normal((clusters // 20 + 1, DIMENSIONS))
    centres = topics.repeat(20, axis=0)[:clusters] + random.standard_normal((clusters, DIMENSIONS))
    sizes = random.lognormal(0, 0.7, clusters)
    cluster = random.choice(clusters, size + QUERIES, p=sizes / sizes.sum())
    vectors = 0.7 * random.standard_normal((len(cluster), DIMENSIONS), np.float32)
    for number, centre in enumerate(centres):
        members = np.flatnonzero(cluster == number)
        directions = random.standard_normal((16, DIMENSIONS)) / 4
        vectors[members] += centre + random.standard_normal((len(members), 16)) @ directions
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    queries, vectors = vectors[size:], vectors[:size]
    # A filter passes the rows whose value in a column is below its share.
    columns = {
        "random": random.random(size),
        "clustered": cluster[:size].argsort(kind="stable").argsort() / size,
    }
    scores = queries @ vectors.T
    masked = (np.where(mask_of(columns, filter), scores, -2) for filter in FILTERS)
    truth = [np.argpartition(each, -K)[:, -K:].copy() for each in masked]
    np.save(folder / "vectors.npy", vectors)
    np.savez(folder / "rest.npz", queries=queries, truth=truth, **columns)


def mask_of(columns, filter):
    return columns[filter[0]] < filter[1] if filter else np.ones(len(columns["random"]), bool)


class Dotori:
    name = "Dotori"
    efforts = (None,)

    def build(self, path, vectors, columns):
        from dotori.vectors.codes import Codes
        from dotori.vectors.folder import VectorFolder
        from dotori.vectors.manifest import Edition, Recipe
        from dotori.vectors.segment import Rows

        writer = VectorFolder(path).anew(Edition(recipe=Recipe()), "benchmark")
        for keys in np.array_split(np.arange(len(vectors)), 50):
            writer.add(Rows(keys, keys, Codes.of(vectors[keys]), keys), int(keys[-1]))
        writer.publish()

    def warm_up(self, path):
        self.build(path, np.eye(DIMENSIONS, dtype=np.float32), {})
        self.open(path)
        self.index.nearest(np.ones(DIMENSIONS), K)

    def open(self, path):
        from dotori.vectors.folder import VectorFolder

        self.index = VectorFolder(path).snapshot()

    def searcher(self, filter, mask, effort):
        from dotori.model.retrieval import Allowed

        allowed = filter and Allowed.of(np.flatnonzero(mask))
        return lambda query: self.index.nearest(query, K, allowed)[0]


class Faiss:
    def build(self, path, vectors, columns):
        import faiss

        layout = self.layout.format(cells=int(2 * len(vectors) ** 0.5))
        index = faiss.index_factory(DIMENSIONS, layout, faiss.METRIC_INNER_PRODUCT)
        if hasattr(index, "hnsw"):
            index.hnsw.efConstruction = 100
        index.train(vectors[: len(vectors) // 4])
        index.add(vectors)
        path.mkdir()
        faiss.write_index(index, str(path / "index"))

    def warm_up(self, path):
        import faiss  # noqa: F401

    def open(self, path):
        import faiss

        self.index = faiss.read_index(str(path / "index"))

    def searcher(self, filter, mask, effort):
        import faiss

        self.bits = np.packbits(mask, bitorder="little")
        self.selector = filter and faiss.IDSelectorBitmap(self.bits)
        options = getattr(faiss, self.options)(sel=self.selector, **{self.knob: effort})
        return lambda query: self.index.search(query[None], K, params=options)[1][0]


class FaissIvf(Faiss):
    name, layout = "faiss IVF, SQ8", "IVF{cells},SQ8"
    options, knob = "SearchParametersIVF", "nprobe"
    efforts = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 1024)


class FaissHnsw(Faiss):
    name, layout = "faiss HNSW, SQ8", "HNSW32,SQ8"
    options, knob = "SearchParametersHNSW", "efSearch"
    efforts = (16, 24, 32, 48, 64, 96, 128, 256, 512, 1024, 2048)


class LanceDb:
    name = "LanceDB IVF_SQ"
    efforts = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512)

    def build(self, path, vectors, columns):
        import lancedb
        import pyarrow as pa
        from lancedb.index import BTree, IvfSq

        column = pa.FixedSizeListArray.from_arrays(vectors.ravel(), DIMENSIONS)
        rows = pa.table({"id": np.arange(len(vectors)), "vector": column, **columns})
        table = lancedb.connect(path).create_table("vectors", rows)
        cells = int(len(vectors) ** 0.5)
        table.create_index("vector", config=IvfSq(distance_type="cosine", num_partitions=cells))
        for name in columns:
            table.create_index(name, config=BTree())

    def warm_up(self, path):
        import lancedb  # noqa: F401

    def open(self, path):
        import lancedb

        self.table = lancedb.connect(path).open_table("vectors")

    def searcher(self, filter, mask, effort):
        def search(query):
            request = self.table.search(query).distance_type("cosine").nprobes(effort).limit(K)
            if filter:
                request = request.where(f"`{filter[0]}` < {filter[1]}", prefilter=True)
            return request.refine_factor(2).select(["id", "_distance"]).to_arrow()["id"].to_numpy()

        return search


def build(engine, folder):
    vectors, rest = np.load(folder / "vectors.npy"), np.load(folder / "rest.npz")
    engine.warm_up(folder / f"warm-up {engine.name}")
    start = time.process_time()
    engine.build(folder / engine.name, vectors, {c: rest[c] for c in ("random", "clustered")})
    return time.process_time() - start


def search(engine, folder):
    """For each filter the recall and median milliseconds, and then the megabytes it all took."""
    rest = dict(np.load(folder / "rest.npz"))
    engine.warm_up(folder / f"warm-up {engine.name}")
    before = resident_megabytes()
    engine.open(folder / engine.name)
    measured = []
    for filter, truth in zip(FILTERS, rest["truth"], strict=True):
        for effort in engine.efforts:
            find = engine.searcher(filter, mask_of(rest, filter), effort)
            found = map(find, rest["queries"])
            recall = np.mean([np.isin(*pair).mean() for pair in zip(truth, found, strict=True)])
            if recall >= RECALL:
                break
        measured.append((recall, np.median([timed(find, query) for query in rest["queries"]])))
    return measured, resident_megabytes() - before


def timed(find, query):
    start = time.perf_counter()
    find(query)
    return 1_000 * (time.perf_counter() - start)


def resident_megabytes():
    return int(re.search(r"VmRSS:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024


def in_fresh_process(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main():
    engines = {kind.__name__.lower(): kind for kind in (Dotori, FaissIvf, FaissHnsw, LanceDb)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=200_000)
    parser.add_argument("--engines", nargs="+", choices=engines, default=list(engines))
    options = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", LANCE_CPU_THREADS="1")
    filters = [f"{f[1]:.1%} {f[0]}".replace(".0", "") if f else "No filter" for f in FILTERS]
    rows = [[name] for name in ["Recall@10, ms", "---", *filters, "Memory, MB", "Disk, MB"]]
    rows.append(["Build, processor seconds"])
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        in_fresh_process(make_data, folder, options.size)
        for engine in (engines[name]() for name in options.engines):
            seconds = in_fresh_process(build, engine, folder)
            measured, memory = in_fresh_process(search, engine, folder)
            disk = sum(path.stat().st_size for path in (folder / engine.name).rglob("*")) / 2**20
            cells = [f"{recall:.3f}, {milliseconds:.3f}" for recall, milliseconds in measured]
            sizes = [f"{value:.0f}" for value in (memory, disk, seconds)]
            for row, cell in zip(rows, [engine.name, "---", *cells, *sizes], strict=True):
                row.append(cell)
    print(f"{options.size:,} vectors of {DIMENSIONS} dimensions\n")
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
