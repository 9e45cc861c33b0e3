"""Adding and searching, against tantivy-py and bm25s in one run.

    ./dev bench speed [--debian FOLDER] [--documents 1000000]

FOLDER holds dict-gcide, dict-wn and linux-doc-6.1, unpacked with `dpkg -x`.

add     From a list of dictionaries to a searchable collection, with Dotori's store included.
search  BM25 for any of the words, one query at a time on one thread, reading the top ten ids.
        The engines take turns at each list of queries, and the best of three means counts.
"""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import mean

from benchmarks import corpora
from benchmarks.engines import ENGINES
from benchmarks.timing import milliseconds_each

QUERY_WORDS = (2, 4, 8)
QUERIES = 500


def compare(name: str, documents: list[corpora.Document]) -> None:
    with tempfile.TemporaryDirectory() as root:
        searches, seconds = {}, {}
        for engine, build in ENGINES.items():
            build(documents[:100], Path(tempfile.mkdtemp(dir=root)))("compile this first")
            started = time.perf_counter()
            searches[engine] = build(documents, Path(tempfile.mkdtemp(dir=root)))
            seconds[engine] = time.perf_counter() - started

        print(f"\n| {name}, {len(documents):,} documents | {' | '.join(ENGINES)} | Ratio |")
        print("|---" * (len(ENGINES) + 2) + "|")
        cells = " | ".join(f"{value:.1f}" for value in seconds.values())
        print(f"| add, s | {cells} | {seconds['Dotori'] / seconds['tantivy-py']:.2f} of tantivy |")
        for words in QUERY_WORDS:
            queries = corpora.queries(documents, words, QUERIES)
            jobs = {engine: (search, queries) for engine, search in searches.items()}
            ours, *peers = milliseconds_each(jobs).values()
            cells = " | ".join(f"{value:.3f}" for value in (ours, *peers))
            print(f"| {words} words, ms | {cells} | {min(peers) / ours:.2f} times as fast |")
        shared = mean(
            len({*searches["Dotori"](query)} & {*searches["bm25s"](query)})
            for query in corpora.queries(documents, 4, QUERIES)
        )
        print(f"\nDotori and bm25s share {shared:.1f} of their top ten.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--debian", type=Path)
    parser.add_argument("--documents", type=int, default=1_000_000)
    arguments = parser.parse_args()
    if arguments.debian:
        compare("Debian paragraphs", corpora.debian_paragraphs(arguments.debian))
    if arguments.documents:
        compare("Synthetic", corpora.synthetic(arguments.documents))


if __name__ == "__main__":
    main()
