"""One server. It has a filled collection to read, and empty ones that are each used once."""

import pytest

import dotori
from tests.servers import Server

SPARES = 22
PRODUCTS = [
    {"id": "1", "title": "가벼운 노트북", "brand": "Hana", "price": 990, "new": True, "size": "13"},
    {"id": "2", "title": "Gaming laptop", "brand": "Duri", "price": 2400.5, "new": False},
    {"id": "3", "title": "Laptop bag", "brand": "Hana", "price": 40, "url": "https://x.example/3"},
    {"id": "4", "title": "Mouse", "text": "It suits a laptop.\u2028It <b>clicks</b>.", "price": 40},
]
EVENTS = [
    {"user": user, "item": item, "basket": user, "timestamp": 1_700_000_000 + number}
    for number, (user, item) in enumerate(["a1", "a3", "b1", "b3", "b4", "c1"])
]


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("connected")


@pytest.fixture(scope="session")
def server(home):
    with dotori.open(home / "shop") as shop:
        shop.add(PRODUCTS)
        shop.track(EVENTS)
    spares = [home / f"spare {number}" for number in range(SPARES)]
    with Server(home / "shop", *spares, "--allow-private-crawls", "--no-access-log") as running:
        running.spares = iter(spares)
        yield running


@pytest.fixture(scope="session")
def local(server, home):
    with dotori.open(home / "shop") as shop:
        yield shop


@pytest.fixture(scope="session")
def remote(server):
    with dotori.connect(f"{server.url}/collections/shop", key=server.admin_key) as shop:
        yield shop


@pytest.fixture(params=["open", "connect"])
def empty(request, tmp_path, monkeypatch):
    """An empty collection, first in a folder and then on the server."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    if request.param == "open":
        collection = dotori.open(tmp_path / "collection")
    else:
        server = request.getfixturevalue("server")
        url = f"{server.url}/collections/{next(server.spares).name}"
        collection = dotori.connect(url, key=server.admin_key)
    with collection:
        yield collection


@pytest.fixture
def filled(empty):
    empty.add(PRODUCTS)
    return empty
