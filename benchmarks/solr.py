"""The same collection embedded and on the development cluster: relevance, speed and size.

    ./dev cluster
    ./dev bench solr DATA_FOLDER [--sets scifact,ko-autorag] [--synthetic N] [--vectors N]

For timings, start the cluster with DOTORI_CLUSTER_JAVA set and empty, so that Java optimises.
"""

import argparse
import json
import secrets
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import httpx
import numpy as np

import dotori
from benchmarks import corpora
from dotori import solr
from dotori.store import cluster
from dotori.store.documents import DocumentStore
from tests.cluster.local import POSTGRES, SOLR_NODES

DIMENSIONS = 384
TIMED_QUERIES = 100


@contextmanager
def both_forms() -> Iterator[tuple[dotori.Collection, dotori.Collection]]:
    urls = tuple(node.url for node in SOLR_NODES)
    name = f"bench_{secrets.token_hex(4)}"
    place = cluster.Cluster(name=name, store=POSTGRES.url, index=urls, shards=3, replicas=1)
    with tempfile.TemporaryDirectory() as scratch:
        cluster.create(folder := Path(scratch, "cluster"), place)
        with closing(DocumentStore(folder)) as store:
            identity = store.identity
        try:
            with dotori.open(Path(scratch, "embedded")) as embedded, dotori.open(folder) as remote:
                yield embedded, remote
        finally:
            solr.drop(place, identity)
            cluster.drop(place)


def bytes_each(remote: dotori.Collection, kind: str) -> float:
    """Of one copy, without the transaction log, which does not grow with the collection."""
    prefix, total = f"dotori_{cluster.cluster_of(remote.folder).name}.", 0
    for node in SOLR_NODES:
        cores = httpx.get(f"{node.url}/admin/cores", trust_env=False, timeout=60).json()["status"]
        ours = (core for n, core in cores.items() if n.startswith(prefix) and f".{kind}." in n)
        total += sum(core["index"]["sizeInBytes"] for core in ours)
    return total / len(remote)


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    started = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - started


def median_ms(collection: dotori.Collection, queries: list[str], **options: object) -> float:
    times = (seconds(collection.search, query, **options) for query in queries[:TIMED_QUERIES])
    return 1_000 * statistics.median(times)


def judged(source: Path) -> str:
    queries = source / "queries.jsonl"
    texts = [json.loads(line)["text"] for line in queries.read_text("utf-8").splitlines()]
    with both_forms() as forms:
        for each in forms:
            each.load(source / "corpus.jsonl.gz")
        times = [median_ms(each, texts, syntax="plain") for each in forms]
        options = {"strategy": ["keyword"], "limit": 10}
        reports = [each.evaluate(queries, source / "qrels.tsv", **options) for each in forms]
        ndcg = [report.strategies["keyword"].metrics["ndcg@10"] for report in reports]
        return (
            f"| {source.name} | {len(forms[1]):,} | {ndcg[0]:.4f} | {ndcg[1]:.4f} "
            f"| {times[0]:.1f} | {times[1]:.1f} | {bytes_each(forms[1], 'text'):,.0f} |"
        )


def synthetic(count: int) -> None:
    documents = corpora.synthetic(count)
    with both_forms() as forms:
        print("\n| Synthetic | Embedded | Cluster |\n|---|---|---|")
        rates = (f"{count / seconds(each.add, documents):,.0f}" for each in forms)
        print(f"| Documents added a second | {' | '.join(rates)} |")
        for words, prefix in ((2, False), (8, False), (2, True)):
            queries = corpora.queries(documents, words, TIMED_QUERIES)
            queries = [query[: query.index(" ") + 3] for query in queries] if prefix else queries
            times = (f"{median_ms(each, queries, prefix=prefix):.1f}" for each in forms)
            print(f"| {words} words{', while typing' * prefix}, ms | {' | '.join(times)} |")
        one = [{"id": "one", "text": "acorn"}]
        times = (f"{1_000 * seconds(each.add, one):.0f}" for each in forms)
        print(f"| Adding one document, ms | {' | '.join(times)} |")
        print(f"\nSolr holds {bytes_each(forms[1], 'text'):,.0f} bytes a document.")


def vectors(count: int) -> None:
    """Clustered around topics, as a model's vectors are."""
    random = np.random.default_rng(0)
    topics = random.standard_normal((100, 32))[random.integers(100, size=count + TIMED_QUERIES)]
    points = (topics + random.standard_normal(topics.shape)) @ random.normal(size=(32, DIMENSIONS))
    points /= np.linalg.norm(points, axis=1, keepdims=True)
    with both_forms() as (_, remote):
        remote.add({"id": n, "n": n, "_vector": points[n].round(4).tolist()} for n in range(count))
        remote.embed(vector_field="_vector")
        print(f"\nA vector of {DIMENSIONS} takes {bytes_each(remote, 'vectors-text'):,.0f} bytes.")
        for passing in (count, count // 2, count // 20):
            recalls = []
            for query in points[count:]:
                exact = set(np.argsort(-points[:passing] @ query)[:10].tolist())
                found = remote.search(vector=query.tolist(), filter=f"n < {passing}")
                recalls.append(len(exact & {int(hit.id) for hit in found}) / 10)
            print(f"Recall@10 when {passing / count:.0%} pass the filter: {np.mean(recalls):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", default="scifact,ko-autorag")
    parser.add_argument("--synthetic", type=int, default=0)
    parser.add_argument("--vectors", type=int, default=0)
    arguments = parser.parse_args()
    if not all(server.is_running() for server in (POSTGRES, *SOLR_NODES)):
        parser.error("start the servers first, with: ./dev cluster")
    if arguments.sets:
        print("| Set | Documents | nDCG@10 embedded | cluster | ms embedded | cluster | Bytes |")
        print("|---|---|---|---|---|---|---|")
    for name in filter(None, arguments.sets.split(",")):
        print(judged(arguments.data / "search" / name), flush=True)
    if arguments.synthetic:
        synthetic(arguments.synthetic)
    if arguments.vectors:
        vectors(arguments.vectors)


if __name__ == "__main__":
    main()
