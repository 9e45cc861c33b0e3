"""Mutated queries, filters and synonyms. Each is held to a law, besides not crashing."""

import json
from random import Random

import pytest

import dotori
from dotori.model.settings import Settings
from tests.fuzzing.mutation import EFFORT, mutated

DOCUMENTS = [
    {"id": "a", "title": "Red apple pie", "text": "Wi-Fi print(x) C++ 3.5mm", "n": 7, "ok": True},
    {"id": "b", "title": "가벼운 게이밍노트북", "text": "사과를 샀다", "n": [1, 2.5], "s": "it's"},
    {"id": "c", "title": "東京タワー Straße", "at": "2024-03-01T09:00+09:00", "n": "007"},
    {"id": "d", "title": "the sofa of the bank of Korea", "at": "2024-03-02", "n": 2**63},
    {"id": "e", "maker": {"name": "Hana laptop"}, "판매 가격": 9, "s": ["", "red"]},
]
EVERY_ID = {document["id"] for document in DOCUMENTS}

QUERIES = [
    'title:"red apple" +pie -sofa',
    "(red OR 사과를) AND NOT (maker.name:hana lap*)",
    "title:(가벼운 -노트북) ㄴㅌㅂ shxmqnr",
    '"bank of korea" wi-fi print(x) c++ 3.5mm aplpe',
    "東京 strasse 게이밍랩톱 노ㅌ",
]
FILTERS = [
    "n >= 2.5 AND NOT (s = 'it''s' OR ok = true)",
    "n IN [7, '007', 9223372036854775808] OR s NOT IN (\"red\", '')",
    "at BETWEEN 2024-03-01 AND 2024-03-01T23:59:59+09:00",
    "`판매 가격` 1 TO 1e3 OR maker.name IS NOT NULL",
    "title < 'S' AND at > 1709251200 OR n != -0.5",
]
FILTER_WORDS = [
    *("AND", "OR", "NOT", "IN", "TO", "EXISTS", "n", "at", "id", "title", "nan", "inf", "1e99"),
    *("9" * 25, "9" * 299, "9" * 5_000, "0001-01-01T00:00+23:59", "9999-12-31", "2024-02-30"),
]
SYNONYMS = [
    "couch, sofa\n# a comment\n랩톱, 노트북, laptop",
    "bok => bank of korea\r\nwifi, wi-fi => c++, print(x)",
    r"a\,b, 3.5mm\=>, 東京 => the of",
]


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    with dotori.open(tmp_path_factory.mktemp("fuzzed")) as collection:
        collection.add(DOCUMENTS)
        collection.configure({"synonyms": "\n".join(SYNONYMS)})
        yield collection


def ids(results):
    """Reads all that is computed late, and checks that it can be sent."""
    reply = results.to_dict()
    json.dumps(reply, ensure_ascii=False, allow_nan=False).encode()
    assert reply["total"] == len(reply["hits"])
    return {hit["id"] for hit in reply["hits"]}


def test_any_query_is_answered_and_a_filter_only_narrows_it(shop):
    random = Random(0)
    for _ in range(15 * EFFORT):
        query = mutated(random, QUERIES, ["AND", "OR", "NOT", "title:", "n:", "the"])
        options = {
            "strategy": random.choice(["default", "bm25", "tfidf"]),
            "syntax": random.choice(["operators", "operators", "plain"]),
            "match": random.choice(["any", "all"]),
            "prefix": random.random() < 0.3,
        }
        print(ascii(query), options)
        ids(shop.search(query, relax=True, explain=True, **options))
        shop.suggest(query)
        found = ids(shop.search(query, typos=False, **options))
        if not options["prefix"]:
            narrowed = ids(shop.search(query, typos=False, filter="id IN [a, b]", **options))
            assert narrowed == found & {"a", "b"}


def test_a_filter_is_refused_or_it_and_its_negation_split_the_collection(shop):
    random, accepted = Random(0), 0
    for _ in range(100 * EFFORT):
        filter = mutated(random, FILTERS, FILTER_WORDS)
        print(ascii(filter))
        try:
            passing = ids(shop.search(filter=filter))
        except dotori.DotoriError as error:
            assert error.code in ("invalid_filter", "invalid_request", "limit_exceeded")
            assert len(str(error).encode()) < 1_000
            continue
        if filter.strip():
            assert ids(shop.search(filter=f"NOT ({filter})")) == EVERY_ID - passing
            accepted += 1
    assert accepted > 5 * EFFORT


def test_synonyms_are_refused_whole_or_only_widen_a_search(collection):
    collection.add(DOCUMENTS)
    queries = ["sofa", "couch", "bok", "wifi", "노트북", "게이밍랩톱", "東京", "the"]
    plain = {query: ids(collection.search(query, typos=False)) for query in queries}
    random, accepted = Random(0), 0
    for _ in range(5 * EFFORT):
        text, before = mutated(random, SYNONYMS, ["=>", ",", "\\", "\n"]), collection.settings
        print(ascii(text))
        try:
            settings = collection.configure({"synonyms": text})
        except dotori.DotoriError as error:
            assert error.code == "invalid_settings" and len(str(error).encode()) < 2_000
            assert collection.settings == before
            continue
        accepted += 1
        assert Settings.of(json.loads(settings.model_dump_json())).synonyms == settings.synonyms
        for query in queries:
            assert ids(collection.search(query, typos=False, explain=True)) >= plain[query]
        ids(collection.search(text))
    assert accepted > EFFORT
