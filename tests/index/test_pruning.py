"""A request for every match can prune nothing, so its first hits are what pruning must find."""

from random import Random

import pytest

import dotori
from tests.search import slow

DOCUMENTS = 6_000


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    """One field of nearly one length keeps the bounds tight, so one that is too low shows."""
    random = Random(0)

    def document(id):
        words = random.choices(slow.WORDS[:40], range(40, 0, -1), k=random.choice([7, 8, 8, 8]))
        return {"id": id, "text": " ".join(words), "odd": id % 2}

    with dotori.open(tmp_path_factory.mktemp("pruning")) as opened:
        opened.configure({"proximity": 0})
        opened.add(map(document, range(DOCUMENTS)))
        opened.add(map(document, random.sample(range(DOCUMENTS), 700)))
        yield opened


@pytest.mark.parametrize("strategy", ["bm25", "tfidf", "keyword"])
def test_the_best_few_are_the_start_of_the_whole_ranking(collection, strategy):
    random = Random(strategy)
    for _ in range(50):
        query = " ".join(random.sample(slow.WORDS[:40], random.randint(1, 6)))
        options = {"strategy": strategy, "filter": random.choice([None, "odd = 1"])}
        whole = collection.search(query, limit=DOCUMENTS, **options).hits
        for limit in (1, 10, 100):
            best = collection.search(query, limit=limit, **options)
            assert [(h.id, h.score) for h in best] == [(h.id, h.score) for h in whole[:limit]]
