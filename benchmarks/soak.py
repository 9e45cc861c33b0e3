"""A part of `scale`: keep a real server under a steady mixed load, and watch what it holds.

Memory is the processes' own, without mapped files. The two caches of analysed words, for queries
and for highlights, are bounded but fill slowly, so they are filled beforehand.
"""

import time
from collections import Counter
from contextlib import suppress
from itertools import count, cycle, islice
from pathlib import Path
from random import Random
from statistics import median

import dotori
from benchmarks import corpora
from tests.servers import Server

DOCUMENTS = 20_000
USERS = 500
CACHED_WORDS = 100_000
ROUND_SECONDS = 0.2
ROWS = 10
PAGE = 250


def status_megabytes(process: int | str, name: str) -> float:
    status = Path(f"/proc/{process}/status").read_text()
    return int(status.partition(f"{name}:")[2].split()[0]) / 1024


def family_of(process: int) -> list[int]:
    found = [process]
    for status in Path("/proc").glob("[0-9]*/status"):
        with suppress(OSError):
            if f"\nPPid:\t{process}\n" in status.read_text():
                found += family_of(int(status.parent.name))
    return found


def held_by(processes: list[int]) -> tuple[float, int, int]:
    """Memory, open files and threads."""
    return (
        sum(status_megabytes(process, "RssAnon") for process in processes),
        *(
            sum(len(list(Path(f"/proc/{process}/{kind}").iterdir())) for process in processes)
            for kind in ("fd", "task")
        ),
    )


def one_round(client, random: Random, documents: list[corpora.Document]) -> None:
    """Four searches, a suggestion, a recommendation, a click and a write. No query comes twice."""

    def post(path: str, body: object) -> dict:
        return client.post(path, json=body).raise_for_status().json()

    user, (target, source) = f"u{random.randrange(USERS)}", random.sample(documents, 2)
    queries = corpora.queries(documents, 2, 5, seed=random.getrandbits(32))
    post("/search", {"query": queries[0], "filter": "year < 2010", "facets": ["shelf"]})
    post("/search", {"query": f"{queries[1][:2]}e{queries[1][3:]}"})
    post("/search", {"query": queries[2], "sort": ["year"]})
    post("/suggest", {"query": queries[3][:-2]})
    found = post("/search", {"query": queries[4], "user": user})
    click = {"user": user, "item": target["id"], "type": "click", "request_id": found["request_id"]}
    post("/events", [click])
    post("/recommend", {"user": user})
    if random.random() < 0.2:
        post("/documents/delete", [target["id"]])
    else:
        post("/documents", [source | {"id": target["id"]}])


def fill_caches(client, documents: list[corpora.Document]) -> None:
    counts = Counter(word for document in documents for word in document["text"].split())
    words = [word for word, _ in counts.most_common()]
    # A full cache grows once more, when it has replaced most of its entries.
    coming = cycle(words)
    for _ in range(CACHED_WORDS // PAGE):
        client.post("/analyze", json={"text": " ".join(islice(coming, PAGE))}).raise_for_status()
    common = {"query": " ".join(words[:10]), "strategy": "bm25", "limit": PAGE}
    for offset in range(0, len(documents), PAGE):
        client.post("/search", json=common | {"offset": offset}).raise_for_status()


def soak(root: Path, minutes: float) -> None:
    documents, random = corpora.catalogued(corpora.synthetic(DOCUMENTS)), Random(0)
    with dotori.open(root / "soak") as collection:
        collection.add(documents)
    with Server(root / "soak", "--no-access-log") as server:
        client, rounds = server.client(server.admin_key, "soak"), count(1)
        fill_caches(client, documents)
        one_round(client, random, documents)
        processes, started = family_of(server.process.pid), time.monotonic()
        print("\n| Minute | Rounds | Memory, MB | Open files | Threads |\n|---|---|---|---|---|")
        for row in range(1, ROWS + 1):
            samples = []
            while (now := time.monotonic()) < started + 60 * minutes * row / ROWS or not samples:
                one_round(client, random, documents)
                done = next(rounds)
                samples.append(held_by(processes))
                time.sleep(max(0, now + ROUND_SECONDS - time.monotonic()))
            memory, files, threads = map(median, zip(*samples, strict=True))
            cells = f"{minutes * row / ROWS:g} | {done:,} | {memory:.1f} | {files:g} | {threads:g}"
            print(f"| {cells} |", flush=True)
