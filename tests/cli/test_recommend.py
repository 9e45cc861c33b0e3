import json

import pytest

import dotori

ORDERS = "order_id,sku,customer_id,qty\n1,tent,mina,1\n1,gas,mina,2\n2,tent,,1\n3,,jun,1\n"


@pytest.fixture
def tracked(quick_cli, tmp_path):
    with dotori.open(tmp_path / "shop") as shop:
        titles = {"tent": "[red] tent", "pegs": "tent pegs", "gas": "gas"}
        shop.add({"id": id, "title": title} for id, title in titles.items())
    (tmp_path / "orders.csv").write_text(ORDERS)
    return quick_cli("track", "shop", "orders.csv")


def test_a_log_is_summarised_and_recommended_from(quick_cli, tracked):
    assert "orders.csv: 3 tracked, 1 skipped" in tracked.stdout
    assert "item: sku, user: customer_id" in tracked.stdout
    assert (tracked.returncode, "1 skipped: the item is missing" in tracked.stderr) == (1, True)
    assert (
        "Because you bought [red] tent" in quick_cli("recommend", "shop", "--user", "mina").stdout
    )
    together = json.loads(
        quick_cli("similar", "shop", "tent", "--bought-together", "--json").stdout
    )
    assert [hit["id"] for hit in together["hits"]] == ["gas"]
    (line,) = map(json.loads, quick_cli("recommend", "shop", "--all").stdout.splitlines())
    assert (line["user"], line["hits"][0]["id"]) == ("mina", "pegs")


def test_a_user_is_exported_and_erased(quick_cli, tracked):
    assert len(json.loads(quick_cli("user", "shop", "mina").stdout)["events"]) == 2
    assert quick_cli("user", "shop", "mina", "--erase").stdout == "2 events and 0 requests erased\n"


def test_a_preview_is_not_logged(quick_cli, collection):
    collection.add([{"id": "tent"}])
    for options in ([], ["--no-log"]):
        assert "tent" in quick_cli("recommend", "collection", "--user", "mina", *options).stdout
        assert len(collection.export_user("mina")["requests"]) == 1
