"""One server with two workers, which the tests of this folder share."""

import pytest

import dotori
from tests.servers import Server

PRODUCTS = [
    {"id": "1", "title": "가벼운 노트북 laptop", "brand": "Hana", "price": 990, "team": "all"},
    {"id": "2", "title": "gaming laptop", "brand": "Duri", "price": 2400, "team": "all"},
    {"id": "3", "title": "prototype laptop zeppelin", "brand": "Mori", "price": 1, "team": "lab"},
    {"id": "4", "title": "laptop bag", "brand": "Hana", "team": "all", "memo": "overstocked"},
]


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="session")
def server(home):
    """`shop` is only read, `notes` is written, and `fuzzed` may be left in any state."""
    names = ("shop", "notes", "fuzzed")
    for name in names:
        with dotori.open(home / name) as collection:
            collection.add(PRODUCTS if name != "notes" else [])
    options = ["--workers", 2, "--cors", "https://shop.example/", "--max-upload-mb", 2]
    with Server(*(home / name for name in names), *options, env={"HF_HUB_OFFLINE": "1"}) as running:
        yield running


@pytest.fixture
def notes(server, home):
    """An admin's client for an empty collection."""
    with dotori.open(home / "notes") as collection:
        collection.delete([document["id"] for document in collection])
    client = server.client(server.admin_key)
    client.base_url = f"{server.url}/collections/notes"
    return client
