"""Vectors in the funnel, with an embedding function whose answers are plain to see."""

import random
import re
from collections import Counter

import numpy as np
import pytest

import dotori
from dotori.search import fused

FUSIONS = ["semantic", "rrf", "hybrid", "default"]
GOODS = [
    {"id": "red", "title": "red car", "kind": "new", "price": 5},
    {"id": "used", "title": "used car", "kind": "old", "price": 1},
    {"id": "auto", "title": "automobile", "kind": "new", "price": 3},
    {"id": "A-1234", "title": "leather sofa", "kind": "new", "price": 4},
    {"id": "A-1235", "title": "couch", "kind": "old", "price": 2},
    {"id": "lamp", "title": "touch lamp", "kind": "old", "price": 6},
]


def ids(results):
    return [hit.id for hit in results]


@pytest.fixture
def shop(collection, words):
    collection.add(GOODS)
    collection.embed(function=words, fields=["title"])
    return collection


def test_default_uses_the_vectors_once_they_are_ready(collection, words):
    collection.add(GOODS)
    assert ids(collection.search("automobile")) == ["auto"]
    collection.embed(function=words, fields=["title"])
    found = collection.search("automobile")
    assert (found.hits[0].id, set(ids(found))) == ("auto", {"auto", "red", "used"})
    assert ids(collection.search("automobile", strategy="keyword")) == ["auto"]


@pytest.mark.parametrize("strategy", FUSIONS)
def test_an_unrelated_query_finds_nothing(shop, strategy):
    found = shop.search("volcano", strategy=strategy, facets=["kind"])
    assert (found.hits, found.total, found.facets) == ([], 0, {"kind": {}})


@pytest.mark.parametrize("strategy", FUSIONS)
def test_operators_bind_what_meaning_finds(shop, strategy):
    assert "used" not in ids(shop.search("automobile -used", strategy=strategy))
    assert "used" not in ids(shop.search("automobile NOT kind:old", strategy=strategy))
    assert ids(shop.search("automobile +red", strategy=strategy)) == ["red"]
    assert ids(shop.search('"red car"', strategy=strategy)) == ["red"]
    assert ids(shop.search("red AND automobile", strategy=strategy)) == []
    assert ids(shop.search("automobile", match="all", strategy=strategy)) == ["auto"]
    assert shop.search("", strategy=strategy).total == len(GOODS)


def test_a_code_stays_with_keywords(shop):
    assert ids(shop.search("A-1234")) == ids(shop.search("A-1234", strategy="keyword"))
    assert shop.search("A-1234 couch", semantic_weight=0.9).hits[0].id == "A-1234"


def test_where_every_word_is_wanted_meaning_is_a_fallback(shop):
    assert ids(shop.search("car", sort="price:asc")) == ["used", "red"]
    assert ids(shop.search("red automobile", match="all")) == []
    assert "red" in ids(shop.search("red automobile", match="all", relax=True))
    assert ids(shop.search("red automobile", sort="price:desc"))[0] == "red"


def test_a_word_that_the_model_knows_is_not_lost_to_respelling(shop):
    shop.delete(["A-1235"])
    assert "A-1234" in ids(shop.search("couch"))
    assert set(ids(shop.search("automobyle"))) == {"auto", "red", "used"}


def test_rrf_is_the_plain_formula(shop):
    expected = Counter()
    for strategy in ("keyword", "semantic"):
        for rank, id in enumerate(ids(shop.search("red car", strategy=strategy)), start=1):
            expected[id] += 1 / (60 + rank)
    found = shop.search("red car", strategy="rrf")
    assert {hit.id: hit.score for hit in found} == pytest.approx(expected)


def test_the_filter_applies_before_the_nearest_are_chosen(collection):
    collection.add({"id": n, "n": n, "_vector": [np.cos(n / 3), np.sin(n / 3)]} for n in range(10))
    collection.embed(vector_field="_vector")
    collection.configure({"semantic": {"neighbors": 1}})
    assert ids(collection.search(vector=np.array([1, 0]), filter="n = 9", limit=1)) == ["9"]


def test_a_view_bounds_the_vectors_too(shop):
    assert set(ids(shop.view(filter="kind = 'new'").search("automobile"))) == {"auto", "red"}
    # The hidden field cannot be probed through NOT, either.
    assert "used" in ids(shop.view(fields=["title"]).search("automobile -old"))
    without_titles = shop.view(fields=["kind"])
    assert without_titles.search("automobile").total == 0
    with pytest.raises(dotori.DotoriError, match="may not read"):
        without_titles.search("automobile", strategy="semantic")


def test_rules_apply_to_what_meaning_finds(shop):
    rules = {"a": {"action": "hide", "ids": ["used"]}, "b": {"action": "pin", "ids": ["lamp"]}}
    shop.configure({"rules": rules})
    found = shop.search("automobile")
    assert (ids(found), found.total) == (["lamp", "auto", "red"], 3)


def assert_adds_up(node):
    assert not node.children or node.value == pytest.approx(sum(c.value for c in node.children))
    assert node.name != "reranking"
    for child in node.children:
        assert_adds_up(child)


@pytest.mark.parametrize("strategy", FUSIONS[:3])
def test_pages_totals_facets_and_explanations_agree(collection, words, monkeypatch, strategy):
    monkeypatch.setattr(fused, "BLENDED", 4)
    monkeypatch.setattr(fused, "RRF_DEPTH", 4)
    chance = random.Random(0)
    vocabulary = ["car", "automobile", "sofa", "couch", "red", "blue", "old", "big"]
    titles = (" ".join(chance.sample(vocabulary, 2)) for _ in range(60))
    collection.add({"id": n, "title": title, "shelf": n % 3} for n, title in enumerate(titles))
    collection.embed(function=words)
    collection.configure({"semantic": {"neighbors": 9}})
    variants = [{}, {"filter": "shelf > 0"}, {"group_by": "title"}, {"semantic_weight": 1}]
    for options in [*variants, {"sort": "shelf:asc", "match": "any"}]:
        options |= {"query": "red car", "strategy": strategy}
        whole = collection.search(limit=100, facets=["shelf"], explain=True, **options)
        pages = [collection.search(limit=3, offset=at, **options) for at in range(0, 60, 3)]
        assert [id for page in pages for id in ids(page)] == ids(whole)
        assert {page.total for page in pages} == {len(set(ids(whole)))} == {len(whole.hits)}
        assert 0 < whole.total < 60
        if "group_by" not in options:
            assert whole.facets["shelf"] == Counter(hit.document["shelf"] for hit in whole)
        for hit in whole:
            assert hit.explanation.value == pytest.approx(hit.score)
            assert_adds_up(hit.explanation)


def essays(shift):
    """Each has two sentences. The second repeats the words of the essay `shift` further on."""
    for n in range(120):
        other = (n + shift) % 120
        yield {
            "id": n,
            "text": f"first{n} a{n} b{n} c{n} d{n}. second{n} a{other} b{other} c{other} d{other}.",
        }


def knows_topics(words):
    return lambda texts: [words.vector(re.search(r"\d+", f"{text} 0")[0]) for text in texts]


def guesses(words):
    return lambda texts: [words.vector(text) for text in texts]


def test_a_good_model_is_trusted_and_a_random_one_is_not(collection, words):
    collection.add(essays(shift=1))
    assert collection.embed(function=knows_topics(words)).weight >= 0.4
    collection.add(essays(shift=0))
    assert collection.embed(function=guesses(words)).weight == 0.05


def test_a_growing_collection_is_calibrated_again(collection, words):
    assert collection.embed(function=guesses(words)).weight == 0.5
    collection.add(essays(shift=0))
    assert collection._parts.vectors.snapshot().manifest.edition.weight == 0.05


def test_tuning_takes_the_weight_from_judgments(shop, words):
    queries, qrels = dict.fromkeys(range(10), "automobile"), {n: ["red", "used"] for n in range(10)}
    shop.configure({"semantic": {"weight": 0}})
    report = shop.evaluate(queries, qrels, tune=True)
    assert shop.settings.semantic.weight == report.tuned_weight > 0
    assert report.strategies["default"].metrics["recall@10"] == 1
    assert shop.embed(function=words, model="another").weight == 0.5
    with pytest.raises(dotori.DotoriError, match="at least 10"):
        shop.evaluate({0: "car"}, qrels, tune=True)
