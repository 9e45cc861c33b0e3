import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from zlib import crc32

import pytest

from dotori.crawl import CrawlRequest, fetching
from dotori.crawl import crawl as run_crawl
from dotori.model.protocols import silent


class Request(NamedTuple):
    path: str
    headers: object
    time: float
    status: int


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site, started = self.server, time.monotonic()
        answer = site.routes.get(self.path, site.fallback)
        answer = answer(self) if callable(answer) else answer
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body.encode() if isinstance(body, str) else body
        headers = {"Content-Type": "text/html; charset=utf-8"} | headers
        if status == 200 and site.etags and isinstance(body, bytes):
            headers["ETag"] = f'"{crc32(body)}"'
            if self.headers["If-None-Match"] == headers["ETag"]:
                status, body = 304, b""
        site.requests.append(Request(self.path, self.headers, started, status))
        if isinstance(body, bytes):
            headers.setdefault("Content-Length", len(body))
            body = [body]
        else:
            headers["Connection"] = "close"
        self.send_response(status)
        for name, value in headers.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        for chunk in body:
            self.wfile.write(chunk)

    def handle(self):
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *arguments):
        pass


class Site(ThreadingHTTPServer):
    """A real server on loopback. A route is a body, (status, headers, body), or a function."""

    request_queue_size = 64

    def __init__(self, host):
        super().__init__((host, 0), Handler)
        self.routes, self.requests = {}, []
        self.fallback = (404, {}, "Not found")
        self.etags = True
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def url(self, path="/"):
        return f"http://{self.server_address[0]}:{self.server_port}{path}"

    @staticmethod
    def html(text, *links, head=""):
        anchors = " ".join(f'<a href="{link}">link to {link}</a>' for link in links)
        return (
            f"<!doctype html><html><head><title>{text}</title>{head}</head>"
            f"<body><nav>{anchors}</nav><main><p>{text}</p></main></body></html>"
        )

    def page(self, path, *links, text=None, head="", headers=None):
        html = self.html(text or f"About {path}", *links, head=head)
        self.routes[path] = (200, headers or {}, html)

    def tree(self, *paths):
        """A home page that links to a page at each path."""
        self.page("/", *paths)
        for path in paths:
            self.page(path, "/")

    def redirect(self, path, target, status=301):
        self.routes[path] = (status, {"Location": target}, "")

    def fetched(self):
        """The paths that were asked for, in order, other than robots.txt and sitemaps."""
        paths = (request.path for request in self.requests)
        return [path for path in paths if path != "/robots.txt" and "sitemap" not in path]

    def stop(self):
        self.shutdown()
        self.server_close()


@pytest.fixture
def new_site():
    sites = []

    def start(host="127.0.0.1"):
        sites.append(Site(host))
        return sites[-1]

    yield start
    for site in sites:
        site.stop()


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(fetching, "RETRY_SECONDS", (0.0, 0.0))


@pytest.fixture
def crawl(collection, site):
    """Crawl from paths of `site`, or from full URLs."""

    def run(*starts, progress=silent, network=None, **options):
        urls = [site.url(start) if start.startswith("/") else start for start in starts or ["/"]]
        request = CrawlRequest.of({"urls": urls, **options})
        return run_crawl(collection, request, progress, network=network)

    return run


@pytest.fixture
def stored(collection, site):
    """Whether the collection holds the pages at exactly these paths of `site`."""

    def check(*paths):
        assert [path for path in paths if not collection.get(site.url(path))] == []
        assert len(collection) == len(paths)
        return True

    return check


@pytest.fixture
def reasons(site):
    return lambda report: {
        skipped.url.removeprefix(site.url("")): skipped.reason for skipped in report.skipped
    }
