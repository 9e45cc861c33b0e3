"""The short way to the index gives what the way through every stage gives."""

from random import Random

import pytest

import dotori
from dotori.query.plain import plain_plan
from tests.search import slow

ODD_WORDS = ["the", "The", "OR", "or", "AND", "a1", "B2b", "42", "iPhone", "nowhere", "", "도토리"]


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    random = Random(0)
    with dotori.open(tmp_path_factory.mktemp("direct")) as opened:
        for first in (0, 200):
            opened.add(slow.some_document(random, f"d{id}") for id in range(first, first + 300))
        opened.add([{"id": "odd", "text": " ".join(ODD_WORDS), "brand": "odd"}])
        yield opened


def reply(results):
    return results.to_dict() | {"request_id": None}


def test_it_finds_scores_counts_and_highlights_alike(collection):
    random, direct = Random(1), 0
    for _ in range(200):
        words = random.choices([*slow.WORDS[:25], *ODD_WORDS], k=random.randint(1, 4))
        query = random.choice(["{}", "{}", '"{}"', '"{}']).format(" ".join(words))
        options = {
            "strategy": random.choice(["bm25", "tfidf"]),
            "match": random.choice([None, "any", "all"]),
            "filter": random.choice([None, "price < 30"]),
            "facets": ["brand"],
        }
        reader = random.choice([collection, collection.view(fields=["text", "brand", "price"])])
        # Naming an offset is enough to take the long way.
        staged = reader.search(query, offset=0, **options)
        assert reply(reader.search(query, **options)) == reply(staged), (query, options)
        direct += plain_plan(query, ("english", ()), False) is not None
    assert 50 < direct < 150


def test_a_rule_still_hides(tmp_path):
    with dotori.open(tmp_path) as opened:
        opened.add([{"id": "a", "text": "acorn"}, {"id": "b", "text": "acorn"}])
        opened.configure({"rules": {"gone": {"action": "hide", "ids": ["a"]}}})
        assert [hit.id for hit in opened.search("acorn", strategy="bm25")] == ["b"]
