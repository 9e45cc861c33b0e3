"""The console on the server of the pages' tests."""

import pytest

import dotori
from tests.pages.console.browsing import show

LAMPS = [
    {"id": "desk", "title": "Desk lamp", "text": "A lamp to read by.", "links": ["floor"]},
    {"id": "floor", "title": "Floor lamp", "text": "It lights a desk.", "links": ["desk"]},
    {"id": "bulb", "title": "Bulb", "text": "For any desk lamp.", "links": ["desk"]},
    {"id": "sofa", "title": "Sofa", "text": "Soft."},
]


@pytest.fixture
def console(visit, server):
    """Open a screen, as in `console("shop", "playground?q=lamp")`."""

    def open_screen(collection, screen, **device):
        page = visit(f"{server.url}/console#key={server.admin_key}", **device)
        page.wait_for_url("**/overview")
        return show(page, collection, screen)

    return open_screen


@pytest.fixture(scope="module")
def desk(root, server):
    """A small collection, whose name must be escaped in addresses."""
    with dotori.open(root / "desk #1") as collection:
        collection.add(LAMPS)
        yield collection
