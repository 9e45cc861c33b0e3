from xml.etree import ElementTree

import pytest

import dotori
from dotori.demo.shop import stock
from dotori.demo.shoppers import simulated_events


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with dotori.open(tmp_path_factory.mktemp("shop")) as shop:
        stock(shop)
        yield shop


def test_the_shop_has_a_few_hundred_distinct_documents_in_both_languages(shop):
    for field in ("title", "title_en"):
        assert len({document[field] for document in shop}) == len(shop) > 300


def test_every_link_and_picture_exists(shop):
    for document in shop:
        assert all(link in shop for link in document.get("links", []))
        assert ElementTree.parse(shop.folder / document["image"]).getroot().tag.endswith("svg")


def test_each_example_on_the_page_finds_what_it_promises(shop):
    promises = ["lightweight laptop", "wireless headphones", "laptop", "purifier", "backpack"]
    promises += ["returns", "lightweight laptop"]
    for query, promise in zip(shop.settings.page.examples, promises, strict=True):
        titles = [hit.document["title_en"] for hit in shop.search(query, match="all", limit=1)]
        assert promise in "".join(titles).lower(), query


def test_simulated_events_are_labelled_and_a_later_run_adds_none(shop):
    products = stock(shop)
    assert shop.track(simulated_events(products, 1_780_000_000)).tracked > 1_000
    assert shop.track(simulated_events(products, 1_780_090_000)).tracked == 0
    assert all(event["context"] == {"simulated": True} for event in shop.events())
