"""Send input past each stated limit, with little memory and time to spare.

Most inputs are endless or vast, so that only a refusal at the limit gets through. This runs as a
program, since the caps would otherwise bind the other tests.
"""

import gzip
import os
import resource
import signal
import sys
import threading
from contextlib import suppress
from functools import partial, reduce
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from itertools import chain, count, repeat
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl

import dotori

SPARE_BYTES = 400 * 2**20
SPARE_CPU_SECONDS = 20
MANY = 5_000_000
LONG = "x " * 4 * MANY
SITEMAP = gzip.compress(bytes(SPARE_BYTES // 2), compresslevel=1)


def endless_line(start):
    """A small file that unpacks to more than the memory there is."""
    return gzip.compress(start) + gzip.compress(b"x" * 2**20) * 500


def workbook(**cells):
    book = openpyxl.Workbook()
    for place, value in cells.items():
        book.active[place] = value
    book.save(file := BytesIO())
    return file.getvalue()


def office_file():
    """With the parts that Word, PowerPoint and Hangul files are read from first."""
    with ZipFile(file := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as package:
        for name in "_rels/.rels", "META-INF/manifest.xml":
            package.writestr(name, b"<a/>" * 4 * MANY)
    return file.getvalue()


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        if self.path == "/packed":
            self.send_header("Content-Encoding", "gzip")
        self.end_headers()
        bodies = {
            "/": [b"<title>Home</title><p>acorn"],
            "/robots.txt": [b"Sitemap: /sitemap.xml.gz"],
            "/sitemap.xml.gz": [SITEMAP],
            "/endless": repeat(b"<p>x" * 2**16),
        }
        with suppress(ConnectionError):
            self.wfile.writelines(bodies.get(self.path) or [endless_line(b"<p>")])

    def log_message(self, *_):
        pass


def cases(shop, folder, site):
    """Each call, with words that its refusal must have."""

    def add(**fields):
        return partial(shop.add, [{"id": "a"} | fields])

    def track(**fields):
        return partial(shop.track, [{"item": "a"} | fields])

    def search(**options):
        return partial(shop.search, **options)

    def recommend(**options):
        return partial(shop.recommend, **options)

    def configure(**changes):
        return partial(shop.configure, changes)

    def load(name, content):
        (folder / name).write_bytes(content)
        return partial(shop.load, folder / name)

    deep = reduce(lambda inner, _: [inner], range(100_000), 1)
    long_filter = f"a IN [{'1,' * MANY}]"
    yield search(query=LONG), "10000 characters"
    yield partial(shop.suggest, LONG), "10000 characters"
    yield search(filter=long_filter), "200000 characters"
    yield recommend(filter=long_filter), "200000 characters"
    yield partial(shop.view, filter=long_filter), "200000 characters"
    yield configure(rules={"r": {"action": "hide", "filter": long_filter}}), "200,000 characters"
    yield search(filter="(" * 200_000), "32 deep"
    yield search(filter="a=1 OR " * 5_000 + "a=1"), "1,000 tests"
    yield search(limit=10**12), "100,000 at most"
    yield recommend(offset=10**12), "100,000 at most"
    yield search(sort=repeat("a")), "10 items"
    yield search(sort="ab," * 2 * MANY), "10 items"
    yield search(facets=repeat("a")), "100 items"
    yield search(facets=[None] * MANY), "valid string"
    yield search(ranges={"a": count()}), "1,000 items"
    yield search(vector=repeat(1.0)), "65,536 items"
    yield recommend(history=repeat("a")), "10,000 items"
    yield recommend(interests=repeat("a")), "50 items"
    yield add(id=LONG), "2,048 characters"
    yield add(id=10**100_000), "2,048 characters"
    yield add(n=10**100_000), "64-bit"
    yield add(text=LONG[: 2**24]), "16 MB"
    yield add(text=LONG), "16 MB"
    yield add(text="가" * 3 * MANY), "16 MB"
    yield add(data={"pages": [LONG[:MANY]] * 1_000}), "16 MB"
    yield partial(shop.update, [{"id": "a", "text": LONG}]), "16 MB"
    yield add(data={str(name): 1 for name in range(100_000)}), "10,000 fields"
    yield add(data=deep), "64 deep"
    yield partial(shop.update, [{"id": "a", "data": deep}]), "64 deep"
    yield track(user=LONG), "2,048 characters"
    yield track(context={"a": LONG}), "2,048 bytes"
    yield configure(synonyms=[["a", "b"]] * MANY), "100,000 items"
    yield configure(synonyms="a,b\n" * MANY), "100,000 items"
    yield configure(synonyms="ab," * MANY), "1,000 synonyms"
    yield configure(synonyms=[["a", LONG]]), "200 characters"
    yield configure(user_words=[None] * 10_000), "10,000 faults"
    yield load("wide.csv", b"ab," * MANY + b"\n1,2\n"), "10,000 columns"
    yield load("deep.json", b"[" * MANY), "250 deep"
    yield load("line.csv.gz", endless_line(b"id,a\n1,")), "64 MB"
    yield load("line.jsonl.gz", endless_line(b'{"a":"')), "64 MB"
    yield load("value.json.gz", endless_line(b'[{"a":"')), "64 MB"
    yield load("stray.xlsx", workbook(A1="id", A2="a", XFD1048576="x")), "50,000,000 cells"
    yield load("long.jsonl", b'{"id":"a","text":"%b"}' % LONG.encode()), "16 MB"
    yield load("long.md.gz", endless_line(b"x")), "10 MB"
    yield load("long.html.gz", endless_line(b"<p>")), "10 MB"
    packed = office_file()
    for kind in "docx", "pptx", "hwpx":
        yield load(f"packed.{kind}", packed), "64 MB"
    yield partial(shop.crawl, site, include=LONG), "2000 characters"
    for page in "packed", "endless":
        yield partial(shop.crawl, f"{site}/{page}", sitemaps=False), "max_page_bytes"
    yield partial(shop.crawl, f"{site}/"), "50 MB"


def cap(process):
    """Returns the limits that it had."""
    mapped = int(Path(f"/proc/{process}/statm").read_text().split()[0]) * resource.getpagesize()
    _, hard = resource.prlimit(process, resource.RLIMIT_AS)
    return resource.prlimit(process, resource.RLIMIT_AS, (mapped + SPARE_BYTES, hard))


def refusal(call):
    usual = cap(os.getpid())
    signal.setitimer(signal.ITIMER_PROF, SPARE_CPU_SECONDS)  # Its signal ends the process.
    try:
        report = call()
    except dotori.DotoriError as error:
        return str(error)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        resource.setrlimit(resource.RLIMIT_AS, usual)
    # A load or a crawl goes on without what it refuses.
    lists = (getattr(report, name, []) for name in ("problems", "skipped", "warnings"))
    return str(list(chain(*lists)) or "It was accepted.")


def main(folder):
    site = HTTPServer(("127.0.0.1", 0), Site)
    threading.Thread(target=site.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{site.server_port}"
    with dotori.open(folder / "shop") as shop:
        # Libraries load, and kernels compile, before the caps.
        (folder / "small.csv").write_text("id,title\na,acorn\n")
        shop.load(folder / "small.csv")
        shop.track([{"item": "a"}])
        shop.search("acorn", filter="a = 1")
        shop.crawl(f"{url}/", sitemaps=False)
        before = list(shop)
        for call, words in cases(shop, folder, url):
            print(words, flush=True)
            message = refusal(call)
            assert words in message and len(message) < 1_000, message[:1_000]
        assert list(shop) == before


if __name__ == "__main__":
    main(Path(sys.argv[1]))
