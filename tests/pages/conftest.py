"""A real server with a few collections, another site that embeds its box, and a real browser."""

import json
import shutil
import time
from contextlib import ExitStack
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

import dotori
from dotori.demo.shop import stock
from dotori.demo.shoppers import simulated_events
from dotori.server.access.owner import publish
from tests.servers import PATIENCE_SECONDS, Server, static_site

PATIENCE_MS = 1_000 * PATIENCE_SECONDS

OF_THE_CONSOLE = ("desk #1", "blank", "upload", "site", "markup", "lab")
"""These start empty, and may be changed."""

AWKWARD_VALUES = [
    "O'Neill",
    'say "hi"',
    "back\\slash\\",
    'x"] OR id EXISTS OR a IN ["',
    "<b>",
    "007",
]
MARKUP = '<img src=x onerror="document.title=1"><mark>a</mark> &amp; needle'


def notes():
    for number, shelf in enumerate(AWKWARD_VALUES * 2):
        yield {
            "id": f"note {number}",
            "title": f"Note {number}",
            "text": "Plain words.",
            "url": f"https://example.com/notes/{number}",
            'the "shelf"': shelf,
            "version": [1.5, 2.25][number % 2],
            "owner": ["kim", "lee"][number % 2],
        }
    script = " JavaScript:document.title=1"
    yield {"id": 'a"\\', "title": MARKUP, "text": MARKUP, "url": script, "image": script}


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with static_site(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture(scope="session")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("served")
    with dotori.open(root / "shop") as shop:
        shop.track(simulated_events(stock(shop), time.time()))
        publish(shop)
    with dotori.open(root / "notes") as published:
        published.add(notes())
        publish(published, fields=[name for name in published.fields if name != "owner"])
    with dotori.open(root / "private") as private:
        private.add([{"id": "plan", "title": "The secret plan"}])
        private.configure({"page": {"title": "Board papers"}})
    return root


@pytest.fixture(scope="session")
def server(root, site):
    options = "--cors", site.url, "--rate-limit", 0, "--allow-private-crawls"
    folders = [root / name for name in ("shop", "notes", "private", *OF_THE_CONSOLE)]
    with Server(*folders, *options) as server:
        yield server


@pytest.fixture(scope="session")
def shop(root):
    with dotori.open(root / "shop") as shop:
        yield shop


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session, since Playwright occupies this thread's event loop."""
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (program := next(filter(None, map(shutil.which, names)), None)):
        pytest.skip("These need chromium on PATH. On Debian: apt-get install chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def tab_for(browser, server):
    """One tab for each kind of device, since opening one costs more than most tests do."""

    @cache
    def tab(device):
        context = browser.new_context(base_url=f"{server.url}/collections/", **json.loads(device))
        context.set_default_timeout(PATIENCE_MS)
        return context.new_page()

    return lambda device: tab(json.dumps(device))


@pytest.fixture
def visit(tab_for, server):
    """Open a page as a new visitor. A script error or a breach of the policy fails the test."""
    faults = []

    def note(message):
        if "Content Security Policy" in message.text or "Trusted" in message.text:
            faults.append(message.text)

    def fail(error):
        faults.append(error)

    def open_page(address="shop/page", **device):
        listening.close()
        page = tab_for(device)
        page.context.set_offline(False)
        page.goto(f"{server.url}/assets/acorn.svg")
        page.evaluate("localStorage.clear(), sessionStorage.clear()")
        for event, listener in (("pageerror", fail), ("console", note)):
            page.on(event, listener)
            listening.callback(page.remove_listener, event, listener)
        page.goto(address)
        return page

    with ExitStack() as listening:
        yield open_page
    assert not faults
