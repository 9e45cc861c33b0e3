from xml.etree import ElementTree

import pytest

import dotori
from dotori.demo.searchers import HISTORY, store_judgments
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


def test_the_history_has_charts_failed_queries_and_synonyms_to_propose(shop):
    store_judgments(shop)
    shop.simulate(**HISTORY | {"searches": 1_500})
    report = shop.analytics()
    assert all(day.searches for day in report.series[:-1])
    assert {"냉장고", "걸상"} <= {each.query for each in report.no_results}
    proposed = [proposal.words for proposal in shop.synonyms.proposals()]
    assert ("걸상", "의자") in proposed
