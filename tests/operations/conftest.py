import pytest

import dotori


@pytest.fixture
def shop(tmp_path):
    with dotori.open(tmp_path / "shop") as opened:
        opened.add([{"id": "007", "title": "가벼운 노트북"}, {"id": "2", "title": "Desk lamp"}])
        opened.configure({"k1": 1.5, "weights": {"title": 4}})
        yield opened


@pytest.fixture
def saved(shop, tmp_path):
    """A backup of `shop`."""
    shop.backup(tmp_path / "shop.zip")
    return tmp_path / "shop.zip"
