"""Dotori against its peers, in one run.

    ./dev bench speed --debian FOLDER --data DATA [--chart FILE] [--results FILE] [PART...]

FOLDER holds dict-gcide, dict-wn and linux-doc-6.1, unpacked with `dpkg -x`. The parts are:

synthetic  Adding a million documents, the index's size, and BM25 for any of the words.
real       The same on Debian's paragraphs; and every word, phrases, and a filter with facets.
korean     Adding Korean passages, against mecab-ko's analysis alone.
http       `keyword` with highlights, against Solr, OpenSearch and Meilisearch. See over_http.py.
pagerank   Three graphs, against igraph, NetworKit and SciPy. See pagerank.py.

Runs that name the same --results file share one table and chart, with each part's latest rows.

Adding goes from a list of dictionaries to a searchable collection, with the store, on all cores.
Searches go one at a time on one thread, and read the top ten ids. The engines take turns at each
job, and each one's best round counts. No side caches results.
"""

import argparse
import shutil
import tempfile
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from statistics import mean

import mecab_ko

from benchmarks import corpora, over_http
from benchmarks.engines import Bm25s, Dotori, Tantivy
from benchmarks.scoreboard import Result, chart, load, save, table
from benchmarks.timing import milliseconds_each

QUERIES = 500
ADD_ROUNDS = 2


def added(
    work: str, kinds: list[type], documents: list[corpora.Document], root: Path
) -> tuple[dict, Result]:
    """The engines with the documents in them, and how long that took."""
    engines, seconds = {}, {}
    for _ in range(ADD_ROUNDS):
        for kind in kinds:
            for batch in (documents[:100], documents):  # The first one loads the engine's code.
                shutil.rmtree(folder := root / kind.name, ignore_errors=True)
                folder.mkdir()
                engines[kind.name], started = kind(folder), time.perf_counter()
                engines[kind.name].add(batch)
            took = time.perf_counter() - started
            seconds[kind.name] = min(seconds.get(kind.name, took), took)
    return engines, Result.of(work, "s", seconds)


def searched(work: str, engines: dict, method: str, queries: list[str]) -> Result:
    able = {name: getattr(e, method) for name, e in engines.items() if hasattr(e, method)}
    times = milliseconds_each({name: (search, queries) for name, search in able.items()})
    return Result.of(work, "ms", times)


def built(
    name: str, documents: list[corpora.Document], root: Path
) -> Generator[Result, None, dict]:
    _, result = added(
        f"{name}: add, random ids", [Dotori, Tantivy], corpora.with_random_ids(documents), root
    )
    yield result
    engines, result = added(f"{name}: add", [Dotori, Tantivy], documents, root)
    yield result
    yield Result.of(
        f"{name}: index size", "MB", {n: e.index_bytes() / 1e6 for n, e in engines.items()}
    )
    return engines


def synthetic(arguments: argparse.Namespace, root: Path) -> Iterator[Result]:
    documents = corpora.synthetic(arguments.documents)
    engines = yield from built("Synthetic", documents, root)
    engines[Bm25s.name] = Bm25s(root)
    engines[Bm25s.name].add(documents)
    for words in (2, 4, 8):
        queries = corpora.queries(documents, words, QUERIES)
        yield searched(f"Synthetic: any of {words} words", engines, "any_word", queries)
    ours, theirs = engines[Dotori.name].any_word, engines[Bm25s.name].any_word
    shared = mean(len({*ours(query)} & {*theirs(query)}) for query in queries)
    print(f"Dotori and bm25s share {shared:.1f} of their top ten.")


def real(arguments: argparse.Namespace, root: Path) -> Iterator[Result]:
    documents = corpora.catalogued(corpora.debian_paragraphs(arguments.debian))
    engines = yield from built("Paragraphs", documents, root)
    for work, method, draw, sizes in (
        ("any of {} words", "any_word", corpora.queries, (2, 4, 8)),
        ("all of {} words", "every_word", corpora.queries, (2, 4)),
        ("phrase of {} words", "phrase", corpora.phrases, (2, 3)),
        ("{} words, filter, facet and total", "faceted", corpora.queries, (2, 4)),
    ):
        for words in sizes:
            queries = draw(documents, words, QUERIES)
            yield searched(f"Paragraphs: {work.format(words)}", engines, method, queries)


class Mecab:
    """It only analyses, on one core, and keeps nothing."""

    name = "mecab-ko"

    def __init__(self, folder: Path) -> None:
        self.tagger = mecab_ko.Tagger()

    def add(self, documents: list[corpora.Document]) -> None:
        for document in documents:
            self.tagger.parse(document["text"])


def korean(arguments: argparse.Namespace, root: Path) -> Iterator[Result]:
    yield added("Korean: add", [Dotori, Mecab], corpora.korean_passages(arguments.data), root)[1]


def http(arguments: argparse.Namespace, root: Path) -> Iterator[Result]:
    paragraphs = corpora.debian_paragraphs(arguments.debian)[: arguments.documents]
    return over_http.measure(paragraphs, arguments.keep or root, arguments.pace)


def pagerank(arguments: argparse.Namespace, root: Path) -> Iterator[Result]:
    # Imported here, so that the peers' thread pools are not there while the other parts run.
    from benchmarks.pagerank import measure

    return measure(arguments.data / "graphs")


PARTS = {part.__name__: part for part in (synthetic, real, korean, http, pagerank)}
NEEDS = {"real": "debian", "korean": "data", "http": "debian", "pagerank": "data"}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", default=list(PARTS))
    parser.add_argument("--debian", type=Path)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--documents", type=int, default=1_000_000)
    parser.add_argument("--chart", type=Path, help="Write the ratios to this SVG file.")
    parser.add_argument("--results", type=Path, help="Keep each part's rows in this JSON file.")
    parser.add_argument("--keep", type=Path, help="Keep the servers' data here, for the next run.")
    parser.add_argument("--pace", type=float, default=1, help="Scale the time under HTTP load.")
    arguments = parser.parse_args()
    for name in arguments.parts:
        if name not in PARTS:
            parser.error(f'there is no part "{name}"')
        if name in NEEDS and getattr(arguments, NEEDS[name]) is None:
            parser.error(f"the part {name} needs --{NEEDS[name]}")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    by_part = load(arguments.results) if arguments.results else {}
    for name in arguments.parts:
        by_part[name] = []
        with tempfile.TemporaryDirectory() as root:
            for result in PARTS[name](arguments, Path(root)):
                print(result.row, flush=True)
                by_part[name].append(result)
        if arguments.results:
            save(by_part, arguments.results)
    results = [result for name in PARTS for result in by_part.get(name, [])]
    print(f"\n{table(results)}")
    if arguments.chart:
        arguments.chart.write_text(chart(results), encoding="utf-8")


if __name__ == "__main__":
    main()
