"""Crawl sites served from folders, beside a bare aiohttp download of the same pages.

    ./dev bench crawl --robots DATA/robots \
        --site usr/share/doc/python3.11/html /index.html \
        --site usr/share/doc/apache2-doc/manual /ko/index.html

The folders come from Debian's python3.11-doc and apache2-doc. The peer only downloads: it is given
the addresses, and parses and stores nothing, so it shows the most that the server allows.
"""

import argparse
import asyncio
import json
import multiprocessing
import socket
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit
from urllib.robotparser import RobotFileParser

import aiohttp
from aiohttp import web
from protego import Protego

import dotori
from dotori.crawl import CrawlRequest, crawl
from dotori.crawl.robots import Rules


def file_at(root: Path, path: str) -> Path:
    return root / unquote(path + "index.html" if path.endswith("/") else path).lstrip("/")


def serve(root: Path, listener: socket.socket) -> None:
    async def send(request: web.Request) -> web.StreamResponse:
        if ".." in request.path or not (file := file_at(root, request.path)).is_file():
            raise web.HTTPNotFound
        return web.FileResponse(file)

    application = web.Application()
    application.router.add_get("/{path:.*}", send)
    web.run_app(application, sock=listener, print=None, access_log=None)


@contextmanager
def served(root: Path) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = multiprocessing.get_context("spawn").Process(target=serve, args=(root, listener))
        server.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.terminate()
            server.join()


class Links(HTMLParser):
    def __init__(self, file: Path) -> None:
        super().__init__()
        self.found: set[str] = set()
        self.feed(file.read_text("latin-1"))

    def handle_starttag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (href := dict(attributes).get("href")):
            self.found.add(href.partition("#")[0])


def reachable(root: Path, start: str) -> set[str]:
    """The pages that links lead to, worked out from the files with none of Dotori's code."""
    folder = start[: start.rindex("/") + 1]
    found, waiting = {start}, [start]
    while waiting:
        page = waiting.pop()
        for href in Links(file_at(root, page)).found:
            link = urlsplit(urljoin(page, href))
            file = file_at(root, link.path)
            is_page = not link.netloc and file.suffix == ".html" and file.is_file()
            if is_page and link.path.startswith(folder) and link.path not in found:
                found.add(link.path)
                waiting.append(link.path)
    return found


async def download(urls: list[str], concurrency: int) -> int:
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=concurrency)) as session:

        async def size(url: str) -> int:
            async with session.get(url, raise_for_status=True) as response:
                return len(await response.read())

        return sum(await asyncio.gather(*map(size, urls)))


def measure_site(root: Path, start: str) -> bool:
    """Print the speeds, and tell whether the crawl was complete."""
    paths = reachable(root, start)
    files = {file_at(root, path) for path in paths}
    with served(root) as origin, tempfile.TemporaryDirectory() as folder:
        request = CrawlRequest.of({"urls": origin + start})
        urls = [origin + path for path in paths]
        asyncio.run(download(urls, request.concurrency))  # Warms the server and the disk cache.
        started = time.perf_counter()
        size = asyncio.run(download(urls, request.concurrency))
        peer = time.perf_counter() - started
        with dotori.open(folder) as collection:
            collection.add([{"id": "warm-up", "text": "도토리 acorns"}])
            collection.delete(["warm-up"])
            first, second = crawl(collection, request), crawl(collection, request)
            found = {file_at(root, path) for path in paths if collection.get(origin + path)}
            count = len(collection)

    print(f"\n{root}{start}: {len(files):,} pages, {size / 2**20:.1f} MB")
    print(f"  {'':24}{'seconds':>8}{'pages/s':>9}{'time / peer':>13}")
    times = {"aiohttp, download only": peer, "crawl": first.seconds, "second crawl": second.seconds}
    for name, seconds in times.items():
        print(f"  {name:24}{seconds:8.2f}{len(files) / seconds:9,.0f}{seconds / peer:13.1f}")
    print(
        f"  {len(found):,} of {len(files):,} pages in {count:,} documents; "
        f"{len(first.broken):,} broken links; {second.unchanged:,} unchanged the second time"
    )
    for file in sorted(files - found):
        print(f"  missing: {file.relative_to(root)}")
    return len(files) == len(found) == count == second.unchanged


def standard_library(content: bytes, agent: str, url: str) -> bool:
    parser = RobotFileParser()
    parser.parse(content.decode("utf-8-sig", "replace").splitlines())
    return parser.can_fetch(agent, url)


def protego(content: bytes, agent: str, url: str) -> bool:
    return Protego.parse(content.decode("utf-8-sig", "replace")).can_fetch(url, agent)


def ours(content: bytes, agent: str, url: str) -> bool:
    return Rules(content, agent).allows(url)


def measure_robots(folder: Path) -> None:
    cases = map(json.loads, (folder / "cases.jsonl").read_text("utf-8").splitlines())
    standard = [case for case in cases if case["test_type"] == "STANDARD"]
    print(f"Standard robots.txt cases passed, of {len(standard)}")
    parsers = {"Dotori": ours, "Protego": protego, "urllib.robotparser": standard_library}
    for name, allows in parsers.items():
        passed = sum(
            allows(case["robotstxt_latin1"].encode("latin-1"), case["useragent"], case["url"])
            == (case["expected_outcome"] == "ALLOWED")
            for case in standard
        )
        print(f"  {name:24}{passed:8}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--robots", type=Path, metavar="FOLDER")
    parser.add_argument("--site", nargs=2, action="append", default=[], metavar=("ROOT", "START"))
    arguments = parser.parse_args()
    if not arguments.robots and not arguments.site:
        parser.error("give --robots or --site")
    if arguments.robots:
        measure_robots(arguments.robots)
    complete = [measure_site(Path(root), start) for root, start in arguments.site]
    if not all(complete):
        sys.exit("A crawl was not complete.")


if __name__ == "__main__":
    main()
