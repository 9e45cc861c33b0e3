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


@pytest.fixture(scope="module")
def skewed(tmp_path_factory):
    """Its words run from dense to very rare, in two fields and in segments with deletions."""
    random = Random(1)
    words = [f"w{rank}" for rank in range(600)]
    chances = [1 / (rank + 1) for rank in range(600)]

    def document(id):
        title, text = (" ".join(random.choices(words, chances, k=k)) for k in (2, 12))
        return {"id": str(id), "title": title, "text": text, "odd": id % 2}

    with dotori.open(tmp_path_factory.mktemp("skewed")) as opened:
        opened.configure({"proximity": 0})
        opened.add(map(document, range(DOCUMENTS)))
        opened.add(map(document, random.sample(range(DOCUMENTS), 700)))
        yield opened, list(opened)


@pytest.mark.parametrize("demand", ["any", "all", "phrase"])
def test_rare_and_required_words_lose_no_match(skewed, demand):
    collection, documents = skewed
    random = Random(demand)

    def matches(document, words):
        fields = [f" {document[name]} " for name in ("title", "text")]
        if demand == "phrase":
            return any(f" {' '.join(words)} " in field for field in fields)
        return (all if demand == "all" else any)(f" {word} " in "".join(fields) for word in words)

    for _ in range(60):
        words = random.choice(documents)["text"].split()[: random.randint(2, 4)]
        query = f'"{" ".join(words)}"' if demand == "phrase" else " ".join(words)
        least = random.randint(0, 1)
        options = {"strategy": "bm25", "filter": "odd = 1" if least else None}
        options["match"] = "all" if demand == "all" else "any"
        whole = collection.search(query, limit=DOCUMENTS, **options).hits
        expected = {d["id"] for d in documents if d["odd"] >= least and matches(d, words)}
        assert {hit.id for hit in whole} == expected
        for limit in (1, 10):
            best = collection.search(query, limit=limit, **options)
            assert [(h.id, h.score) for h in best] == [(h.id, h.score) for h in whole[:limit]]
