import math

import numpy as np
import pytest

from dotori.model.requests import SearchRequest
from dotori.ranking.learned.tables import table_of


def described(collection, query, **options):
    """The features of each hit, by its id."""
    snapshot = collection._parts.text_index.snapshot()
    lesson = collection._parts.searcher.lesson(snapshot, SearchRequest(query=query, **options))
    ids, features = snapshot.identify(lesson.window)[0], lesson.features()
    columns = table_of(features, list(features), len(ids)).T.tolist()
    return {
        id: dict(zip(features, each, strict=True)) for id, each in zip(ids, columns, strict=True)
    }


def test_a_worked_example_over_several_segments(collection):
    collection.add([{"id": "a", "title": "red oak", "price": 5, "seller_id": 7, "links": ["b"]}])
    collection.add([{"id": "b", "text": "oak oak tree red", "price": [2, 9], "date": "2999-01-01"}])
    collection.add([{"id": "c", "title": "tall red pine tree", "price": "ask"}])
    collection.add([{"id": "d", "title": "oak", "price": 1e300}])
    a, b, c, d = map(described(collection, "red oak").get, "abcd")
    assert [each["exactness:title"] for each in (a, b, c, d)] == [1, 0, 0.25, 0.25]
    assert [each["coverage"] for each in (a, b, c, d)] == [1, 1, 0.5, 0.5]
    assert b["text:text"] == pytest.approx((1 / 2.2 + 2 / 3.2) / 2)
    assert c["text:title"] == pytest.approx(0.5 / (1 + 1.2 * (0.25 + 0.75 * 4 / (7 / 3))))
    assert [(each["proximity.adjacent"], each["proximity.near"]) for each in (a, b)] == [
        (0.5, 0.5),
        (0, 0.5),
    ]
    assert [each["number:price"] for each in (a, b, c)] == [5, 9, 0]
    assert math.isfinite(d["number:price"])
    assert (a["freshness"], b["freshness"]) == (0, 1)
    assert b["pagerank"] > a["pagerank"]
    assert a["score"] == 0 > c["score"]
    assert "number:seller_id" not in a
    collection.configure({"learning": {"fields": ["seller_id"]}})
    numbers = {n: v for n, v in described(collection, "oak")["a"].items() if "number" in n}
    assert numbers == {"number:seller_id": 7}


def test_a_korean_title_that_is_the_query_is_exact(collection):
    collection.add(
        [{"id": 1, "title": "가벼운 노트북"}, {"id": 2, "title": "가벼운 노트북 가방 세트"}]
    )
    found = described(collection, "가벼운 노트북")
    assert found["1"]["exactness:title"] == pytest.approx(1)
    assert found["2"]["exactness:title"] < 0.7


def test_meaning_is_the_cosine(collection):
    collection.add({"id": n, "title": "oak", "v": [np.cos(n), np.sin(n)]} for n in range(2))
    collection.embed(vector_field="v")
    found = described(collection, "oak", vector=(1, 0))
    assert [found[id]["meaning"] for id in "01"] == pytest.approx([1, np.cos(1)], abs=0.01)
