"""One server with two workers, which the tests of this folder share. Starting one takes seconds."""

import pytest

import dotori
from dotori.store.locks import lock_of
from tests.servers import Server

PRODUCTS = [
    {"id": "1", "title": "가벼운 노트북 laptop", "brand": "Hana", "price": 990, "team": "all"},
    {"id": "2", "title": "gaming laptop", "brand": "Duri", "price": 2400, "team": "all"},
    {"id": "3", "title": "prototype laptop zeppelin", "brand": "Mori", "price": 1, "team": "lab"},
    {"id": "4", "title": "laptop bag", "brand": "Hana", "team": "all", "memo": "overstocked"},
]
SHARED = {"shop": PRODUCTS, "notes": [], "fuzzed": PRODUCTS}
"""`shop` is only read, `notes` is written, and `fuzzed` may be left in any state."""
OF_ONE_FILE = ("archive", "intranet", "jobs", "outfitter", "tested", "watched")

OPTIONS = ("--workers", 2, "--max-upload-mb", 2, "--rate-limit", 0)
NAMES = ("--cors", "https://shop.example/", "--allow-host", "Search.Shop.example:443")


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="session")
def server(home):
    for name, documents in SHARED.items():
        with dotori.open(home / name) as collection:
            collection.add(documents)
    folders = [home / name for name in (*SHARED, *OF_ONE_FILE)]
    # While the lock is held, made-up tasks and schedules only queue.
    with (
        lock_of(home / "fuzzed", "tasks"),
        Server(*folders, *OPTIONS, *NAMES, env={"HF_HUB_OFFLINE": "1"}) as running,
    ):
        yield running


@pytest.fixture
def notes(server, home):
    """An admin's client for an empty collection."""
    with dotori.open(home / "notes") as collection:
        collection.delete([document["id"] for document in collection])
    return server.client(server.admin_key, "notes")
