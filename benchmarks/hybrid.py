"""nDCG@10 of keywords, vectors and their fusions, with nothing tuned for any set.

    ./dev bench hybrid --data FOLDER [--work FOLDER] [--sets scifact cacm]

Embedding the five sets takes about a quarter of an hour of one core. `--work` keeps the
collections, so that the next run only calibrates and searches.
"""

import argparse
import tempfile
import time
from pathlib import Path

import dotori
from dotori.evaluate.judgments import read_qrels
from dotori.evaluate.queries import read_queries

SETS = ["scifact", "cranfield", "cacm", "ko-autorag", "ko-msmarco-mt"]
STRATEGIES = ["keyword", "semantic", "rrf", "hybrid"]


def measure(source: Path, folder: Path, most_queries: int) -> list[str]:
    qrels = read_qrels(source / "qrels.tsv")
    judged = [
        query for query in read_queries(source / "queries.jsonl").items() if query[0] in qrels
    ]
    queries = dict(judged[:: -(-len(judged) // most_queries)])
    with dotori.open(folder) as collection:
        collection.load(source / "corpus.jsonl.gz")
        # The stored embeddings stay, and the weight is found afresh.
        collection._parts.vectors.spaces["text"].drop()
        embedding = collection.embed()
        report = collection.evaluate(queries, qrels, strategy=STRATEGIES, limit=10)
        scores = [report.strategies[name].metrics["ndcg@10"] for name in STRATEGIES]
        start = time.process_time()
        for text in list(queries.values())[:50]:
            # A question mark keeps the query's vector from being remembered.
            collection.search(f"{text}?", strategy="hybrid", syntax="plain")
        milliseconds = 1_000 * (time.process_time() - start) / min(len(queries), 50)
    cells = [f"{score:.3f}" for score in scores]
    return [f"{len(queries):,}", *cells, f"{embedding.weight:.2f}", f"{milliseconds:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The folder that holds search/.")
    parser.add_argument("--work", type=Path)
    parser.add_argument("--sets", nargs="+", default=SETS)
    parser.add_argument("--queries", type=int, default=1_000, help="The most to use of a set.")
    options = parser.parse_args()
    columns = ["Set", "Queries", *STRATEGIES, "Calibrated weight", "Hybrid query, ms"]
    print(f"| {' | '.join(columns)} |\n|{' --- |' * len(columns)}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.sets:
            folder = (options.work or Path(scratch)) / name
            cells = measure(options.data / "search" / name, folder, options.queries)
            print(f"| {' | '.join([name, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
