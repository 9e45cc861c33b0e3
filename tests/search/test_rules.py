import pytest

import dotori


@pytest.fixture
def shop(collection):
    collection.add({"id": n, "title": "lamp" + " x" * n, "brand": "ab"[n % 2]} for n in range(8))
    collection.add([{"id": "ad", "title": "sofa", "brand": "c"}])
    return collection


def ids(results):
    return [hit.id for hit in results]


def test_a_sponsor_fills_its_slot_is_labelled_and_is_counted(shop):
    rule = {"action": "sponsor", "ids": ["ad"], "positions": [2], "query": ["lamp"]}
    shop.configure({"rules": {"winter": rule}})
    results = shop.search("lamps", limit=20)
    assert (ids(results)[:3], results.total) == (["0", "ad", "1"], 9)
    assert [hit.sponsored for hit in results.hits[:3]] == [False, True, False]
    pages = [ids(shop.search("lamps", limit=2, offset=n)) for n in range(0, 10, 2)]
    assert [id for page in pages for id in page] == ids(results)
    assert "ad" not in ids(shop.search("lamps", filter="brand = a"))


def test_what_is_hidden_leaves_totals_facets_and_suggestions(shop):
    shop.configure({"rules": {"recall": {"action": "hide", "filter": "brand IN [b, c]"}}})
    results = shop.search("lamp", facets=["brand"], sort="id:desc")
    assert (results.total, results.facets) == (4, {"brand": {"a": 4}})
    assert shop.suggest("sof") == []


def test_a_boost_shows_in_the_explanation(shop):
    shop.configure({"rules": {"push": {"action": "boost", "ids": ["7"], "factor": 10}}})
    hit = shop.search("lamp", explain=True).hits[0]
    assert (hit.id, hit.explanation.children[-1].name) == ("7", "reranking")
    assert hit.explanation.value == pytest.approx(hit.score)


def test_a_rule_with_a_malformed_filter_is_not_stored(shop):
    with pytest.raises(dotori.DotoriError, match=r"rules\.bad"):
        shop.configure({"rules": {"bad": {"action": "hide", "filter": "brand ="}}})
    assert shop.search("lamp").total == 8
