"""One folder is asked directly and through the server. Types, values and errors must agree."""

import inspect

import pytest

import dotori
from dotori.results import Hit, Results

HIT = [name for name in ("id", "score", *dir(Hit)) if not name.startswith("_")]
RESULTS = ("total", "facets", "corrected", "dropped")

CALLS = [
    'search("laptop", facets=["brand", "price", "new", "size"], ranges={"price": [100]})',
    'search("labtop", explain=True, filter="price < 1000", limit=1, offset=1)',
    'search("laptop zebra", match="all", relax=True, sort=["price:desc", "-id"], user=7)',
    'search("what clicks?", passages=True)',
    'suggest("ㄴㅌㅂ")',
    'recommend("c", filter="price < 100")',
    'recommend(history=[1], strategy="popular")',
    "similar(2)",
    "bought_together([1])",
    'buy_again("b")',
    "recommend_all(limit=2)",
    'view(filter="brand = Hana", fields=["title"]).search("laptop 노트북")',
    'view(filter="title != \'없음\'", fields={"price", "title"}).view(fields=["price"]).fields',
    'view(filter="price = 40").recommend_all()',
    'analyze("가벼운 wi-fi")',
    "fields",
    "settings.model_dump_json()",
    "events()",
    "__iter__()",
]
MISTAKES = [
    'search("a", filter="price < cheap")',
    'search("a", limt=1)',
    "search(7)",
    'search("a", strategy="semantic")',
    'view(fields=["title"]).search(sort="price")',
    'view(filter="(")',
    'similar("unknown")',
    'recommend_all(filter="(")',
    'recommend(strategy="als")',
    'predict_ratings("a", ["4"])',
    "get(1.5)",
    'add({"id": 1})',
    'delete("12")',
    "track([{}])",
    'track([], type="view")',
    'load("missing.csv")',
    'crawl("x.example")',
    "train(k=0)",
    "analyze(None)",
    'configure({"k1": -1})',
    'experiments.start("x", arms=["default"])',
]


def outcome(collection, call):
    try:
        return plain(eval(f"collection.{call}"))
    except dotori.DotoriError as error:
        return type(error), error.code, str(error)


def plain(value):
    if isinstance(value, Results):
        hits = [{n: getattr(hit, n) for n in HIT if n != "to_dict"} for hit in value]
        sent = value.to_dict() | {"request_id": len(value.request_id)}
        return hits, sent["hits"], repr([getattr(value, name) for name in RESULTS]), repr(value)
    if inspect.isgenerator(value):
        return [plain(each[1]) if isinstance(each, tuple) else each for each in value]
    return type(value), repr(value)


@pytest.mark.parametrize("call", CALLS + MISTAKES)
def test_a_call_gives_the_same_in_a_folder_and_on_a_server(local, remote, call):
    expected = outcome(local, call)
    assert outcome(remote, call) == expected
    is_error = isinstance(expected[0], type) and issubclass(expected[0], Exception)
    assert is_error == (call in MISTAKES)


def test_a_request_id_joins_events_to_the_search(remote):
    results = remote.search("mouse", user="joined")
    assert isinstance(results.hits[0], Hit)
    assert "<mark>Mouse</mark>" in results._repr_html_()
    assert results.request_id == results.to_dict()["request_id"]
