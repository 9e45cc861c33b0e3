"""`keyword` over HTTP against Solr, OpenSearch and Meilisearch: the part `http` of `speed`.

Each server holds Debian's paragraphs, and gives the ten best for 2, 4 or 8 words, with their whole
text and a highlighted passage. The clients share the cores with it. After a warm-up, the servers
take turns, and each one's median round counts. Queries are drawn afresh, so that a round meets
documents that the warm-up did not. No server caches results or logs requests.

What differs:

Dotori       A worker for each core. It also checks a key, checks the spelling, rescores the best
             50 by proximity, and counts all matches.
Solr         BM25 alone, and it counts all matches. Its index is merged to one segment and holds
             offsets, which is its fastest way to highlight.
OpenSearch   As Solr, but it stops counting at 10,000, which is its default.
Meilisearch  It ranks by its own rules, with typos and prefixes off, and does not stem. It needs
             the first word, so some queries get fewer than ten hits.
"""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import chain, cycle
from pathlib import Path
from statistics import mean, median

from benchmarks import corpora, servers
from benchmarks.load import under_load
from benchmarks.scoreboard import Result

KINDS = servers.Dotori, servers.Solr, servers.OpenSearch, servers.Meilisearch
FIRST_PORT = 28_401
CLIENTS = 8
WARM_UP_SECONDS = 60
ROUNDS = 5
ROUND_SECONDS = 5
QUERIES_OF_EACH_LENGTH = 40_000


def measure(paragraphs: list[corpora.Document], root: Path, pace: float) -> Iterator[Result]:
    """Servers that `root` has loaded already are not loaded again. `pace` scales every duration."""
    # Meilisearch takes no slash in an id.
    documents = [{"id": str(id), "text": each["text"]} for id, each in enumerate(paragraphs)]
    servers.install()
    root.mkdir(parents=True, exist_ok=True)
    root.chmod(0o755)  # The peers refuse to run as root, so they may be another user.
    with ExitStack() as stack:
        running = [
            kind(root.absolute() / kind.name, port) for port, kind in enumerate(KINDS, FIRST_PORT)
        ]
        for server in running:
            stack.callback(server.stop)
        with ThreadPoolExecutor() as pool:
            loading = [pool.submit(_start, server, documents) for server in running]
            count = round(QUERIES_OF_EACH_LENGTH * pace)
            drawn = [corpora.queries(documents, words, count) for words in (2, 4, 8)]
            queries = list(chain.from_iterable(zip(*drawn, strict=True)))
        for load in loading:
            load.result()
        _compare(running, queries[:60])

        requests = {server: cycle(list(map(server.request, queries))) for server in running}
        for server in running:
            under_load(server.port, requests[server], CLIENTS, WARM_UP_SECONDS * pace)
        rounds = {server.name: [] for server in running}
        for _ in range(ROUNDS):
            for server in running:
                load = under_load(server.port, requests[server], CLIENTS, ROUND_SECONDS * pace)
                rounds[server.name].append(load)

    for name, loads in rounds.items():
        print(f"{name}'s rounds, queries/s:", *(round(load.per_second) for load in loads))
    rates = {name: median(load.per_second for load in loads) for name, loads in rounds.items()}
    tails = {
        name: median(load.p99_milliseconds for load in loads) for name, loads in rounds.items()
    }
    yield Result.of("HTTP: ten hits with highlights", "queries/s", rates, more_is_better=True)
    yield Result.of("HTTP: p99", "ms", tails)


def _start(server: servers.SearchServer, documents: list[corpora.Document]) -> None:
    loaded = server.folder / f"holds-{len(documents)}"
    if not loaded.exists():
        shutil.rmtree(server.folder, ignore_errors=True)
    server.start()
    if not loaded.exists():
        server.add(documents)
        loaded.touch()


def _compare(running: list[servers.SearchServer], queries: list[str]) -> None:
    """Show that they all do the work."""
    found = {server.name: list(map(server.search, queries)) for server in running}
    for name, pages in found.items():
        marked = mean(sum("<mark>" in html for _, html in page) for page in pages)
        pairs = zip(pages, found["Dotori"], strict=True)
        shared = mean(len(dict(page).keys() & dict(ours).keys()) for page, ours in pairs)
        print(f"{name} gives {marked:.1f} highlighted hits, and {shared:.1f} of Dotori's.")
