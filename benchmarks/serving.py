"""Searches over HTTP on loopback, idle and while a bulk load runs.

    ./dev bench serving --data DATA

The collection holds SciFact's abstracts, cut into passages and repeated up to the size asked for.
The queries are SciFact's claims, and each reply carries ten documents, highlights and the total.
During the load, more passages are posted as JSON Lines without a pause. The client shares the
machine's cores with the server. /health shows the most that the client and the stack allow.
"""

import argparse
import asyncio
import gzip
import multiprocessing
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count, cycle, islice
from pathlib import Path
from statistics import quantiles
from typing import Any

import aiohttp
import httpx
import orjson

import dotori
from tests.servers import ADMIN_KEY, Server

HEADERS = {"Authorization": f"Bearer {ADMIN_KEY}"}
PASSAGE_WORDS = 60
BULK_DOCUMENTS = 50_000


def passages(folder: Path) -> Iterator[dict[str, str]]:
    with gzip.open(folder / "corpus.jsonl.gz") as lines:
        papers = [orjson.loads(line) for line in lines]
    ids = count()
    for paper in cycle(papers):
        words = paper["text"].split()
        for start in range(0, len(words), PASSAGE_WORDS):
            text = " ".join(words[start : start + PASSAGE_WORDS])
            yield {"id": str(next(ids)), "title": paper["title"], "text": text}


async def latencies(url: str, queries: list[str], clients: int, seconds: float) -> list[float]:
    """Each client sends its next request when it has read the reply to the last."""
    times: list[float] = []
    method, upcoming = "POST" if queries else "GET", cycle(queries or [""])
    end = time.perf_counter() + seconds

    async def client(session: aiohttp.ClientSession) -> None:
        while (start := time.perf_counter()) < end:
            async with session.request(method, url, json={"query": next(upcoming)}) as reply:
                await reply.read()
            times.append(time.perf_counter() - start)

    async with aiohttp.ClientSession(headers=HEADERS, raise_for_status=True) as session:
        await asyncio.gather(*(client(session) for _ in range(clients)))
    return times


def keep_loading(url: str, body: bytes, stop: Any, rate: Any) -> None:
    headers = HEADERS | {"Content-Type": "application/x-ndjson"}
    start, written = time.perf_counter(), 0
    with httpx.Client(headers=headers, timeout=600, trust_env=False) as client:
        while not stop.is_set():
            fresh = body.replace(b'{"id":"', b'{"id":"%d-' % time.time_ns())
            written += client.post(url, content=fresh).raise_for_status().json()["written"]
    rate.value = written / (time.perf_counter() - start)


@contextmanager
def bulk_load(url: str, body: bytes) -> Iterator[Any]:
    """In a process of its own, so that it does not delay the client that measures."""
    spawn = multiprocessing.get_context("spawn")
    stop, rate = spawn.Event(), spawn.Value("d")
    loader = spawn.Process(target=keep_loading, args=(url, body, stop, rate))
    loader.start()
    time.sleep(2)
    try:
        yield rate
    finally:
        stop.set()
        loader.join()
    assert loader.exitcode == 0


def figures(times: list[float], seconds: float) -> tuple[str, float]:
    cuts = [1_000 * cut for cut in quantiles(times, n=100)]
    return f"{len(times) / seconds:,.0f} | {cuts[49]:.1f} | {cuts[98]:.1f}", cuts[98]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2])
    parser.add_argument("--clients", type=int, default=4)
    options = parser.parse_args()
    scifact, seconds = options.data / "search" / "scifact", options.seconds
    lines = (scifact / "queries.jsonl").read_bytes().splitlines()
    queries = [orjson.loads(line)["text"] for line in lines]
    body = b"\n".join(map(orjson.dumps, islice(passages(scifact), BULK_DOCUMENTS)))

    print("| Workers | While | Queries/s | p50, ms | p99, ms | p99 / idle | Documents loaded/s |")
    print("|---|---|---|---|---|---|---|")
    for workers in options.workers:
        with tempfile.TemporaryDirectory() as scratch:
            with dotori.open(folder := Path(scratch, "papers")) as papers:
                papers.add(islice(passages(scifact), options.documents))
            with Server(folder, "--workers", workers) as server:
                url = f"{server.url}/collections/papers"

                def measure(url: str, queries: list[str]) -> tuple[str, float]:
                    times = asyncio.run(latencies(url, queries, options.clients, seconds))
                    return figures(times, seconds)

                measure(f"{url}/search", queries)
                idle, idle_p99 = measure(f"{url}/search", queries)
                print(f"| {workers} | idle | {idle} | | |", flush=True)
                with bulk_load(f"{url}/documents", body) as rate:
                    busy, p99 = measure(f"{url}/search", queries)
                print(
                    f"| {workers} | loading | {busy} | {p99 / idle_p99:.2f} | {rate.value:,.0f} |"
                )
                floor, _ = measure(f"{server.url}/health", [])
                print(f"| {workers} | asked only for /health | {floor} | | |", flush=True)


if __name__ == "__main__":
    main()
