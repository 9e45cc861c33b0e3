"""The same documents in both indexes give the same answers, through all the code above them."""

import numpy as np
import pytest

import dotori
from dotori.demo.shop import stock
from tests.vectors.conftest import WordVectors

QUERIES = [
    ("wireless headphones", {}),
    ("wirless hedphones", {}),
    ('"wireless mouse" OR keyboard -gaming', {}),
    ("노트북", {"facets": ["brand"], "ranges": {"price": [50_000, 1_000_000]}}),
    ("가벼운 노트북을 찾아요", {}),
    ("무선이어폰", {"match": "all"}),
    ("shxmqnr", {}),
    ("노트ㅂ", {"prefix": True}),
    ("무선 키보", {"prefix": True}),
    ("wireless k", {"prefix": True}),
    ("lap*", {"sort": "price:desc"}),
    ("ultrabook", {"group_by": "brand"}),
    ("wireless laptop zebra", {"match": "all", "relax": True, "typos": False}),
]


@pytest.fixture(scope="module")
def both(tmp_path_factory, on_solr):
    folder = tmp_path_factory.mktemp("twins")
    with (
        on_solr(folder / "solr", shards=3),
        dotori.open(folder / "solr") as solr,
        dotori.open(folder / "embedded") as embedded,
    ):
        for collection in (solr, embedded):
            stock(collection)
            collection.configure({"synonyms": ["laptop, ultrabook"]})
            collection.embed(function=WordVectors())
        yield solr, embedded


def assert_alike(found, expected):
    assert expected.hits
    assert [hit.score for hit in found] == pytest.approx([hit.score for hit in expected], rel=1e-4)
    described = [
        [results.total, results.facets, results.corrected, results.dropped, results.partial]
        + [(hit.id, hit.highlights) for hit in results]
        for results in (found, expected)
    ]
    assert described[0] == described[1]


@pytest.mark.parametrize(("query", "options"), QUERIES)
def test_a_query_is_understood_and_ranked_alike(both, query, options, monkeypatch):
    monkeypatch.setattr("dotori.solr.formulas.TERMS_PER_GUARD", 2)
    assert_alike(*(each.search(query, strategy="keyword", **options) for each in both))


@pytest.mark.parametrize("typed", ["wire", "ㄴㅌㅂ", "무선 ㅋ"])
def test_suggestions_are_alike(both, typed):
    found, expected = (each.suggest(typed) for each in both)
    assert found == expected != []


@pytest.mark.parametrize("strategy", ["semantic", "hybrid", "rrf"])
@pytest.mark.parametrize("filter", [None, "price > 1000000", "price > 30000"])
def test_meaning_is_alike_within_a_filter(both, strategy, filter):
    options = {"strategy": strategy, "filter": filter, "facets": ["brand"], "limit": 5}
    assert_alike(*(each.search("laptop for students -gaming", **options) for each in both))


def test_recommendations_are_alike(both):
    id = both[0].search("laptop").hits[0].id
    assert_alike(*(each.similar(id, filter="price > 30000") for each in both))
    assert_alike(*(each.recommend(history=[id], strategy="content") for each in both))


def test_supplied_vectors_follow_writes_and_filters_of_any_width(tmp_path, on_solr):
    """Longer than Lucene's usual limit of 1,024, and more than are searched exactly."""
    random = np.random.default_rng(0)
    vectors = random.standard_normal((2_600, 6)) @ random.standard_normal((6, 1_025))
    vectors = (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).round(4)

    def nearest(target, **options):
        found = collection.search(vector=vectors[target].tolist(), limit=3, **options)
        return [int(hit.id) for hit in found]

    with on_solr(tmp_path), dotori.open(tmp_path) as collection:
        collection.add({"id": n, "n": n, "_vector": v.tolist()} for n, v in enumerate(vectors))
        assert collection.embed(vector_field="_vector").documents == len(vectors)
        for least in (0, 500, 1_500, 2_590):
            exact = least + np.argsort(-vectors[least:] @ vectors[7])[:3]
            assert nearest(7, filter=f"n >= {least}") == exact.tolist()
        collection.update([{"id": 8, "_vector": vectors[7].tolist()}, {"id": 9, "_vector": None}])
        collection.delete([7])
        assert nearest(7)[0] == 8
        assert 9 not in nearest(9)
        assert collection.embed(off=True).documents == 0
        assert len(collection._parts.text_index._generations.site.collections()) == 1
