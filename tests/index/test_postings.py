"""The kernels over postings, against plain Python over the same words."""

import math
from bisect import bisect_left
from collections import Counter
from itertools import chain
from random import Random

import numpy as np
import pytest

import dotori
from dotori.analysis.sorting import in_order
from dotori.analysis.strings import pack_strings, unpack_strings
from dotori.index.postings.prefixed import (
    pack_prefixed,
    prefixed_at,
    prefixed_between,
    unpack_prefixed,
)
from dotori.index.segments.narrow import narrowed, steps_of, widened

DOCUMENTS = 40_000
WORDS = [f"{first}{second}x" for first in "bdfgkmprtz" for second in "aiouklmnp"]
# From most rows to a few dozen, so that there are bitmaps, long lists and lists of one block.
CHANCES = [0.93**rank / (rank + 1) for rank in range(len(WORDS))]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    random = Random(0)

    def document(id):
        # Some words cluster in a stretch of rows, and a few texts repeat words hundreds of times.
        words = WORDS[::-1] if 9_000 < id < 9_400 else WORDS
        size = 900 if id % 4_001 == 0 else random.randint(1, 14)
        text, title = random.choices(words, CHANCES, k=size), random.choices(words, CHANCES, k=2)
        return {"text": text} | ({"title": title} if id % 20 == 0 else {})

    documents = [document(id) for id in range(DOCUMENTS)]
    with dotori.open(tmp_path_factory.mktemp("postings")) as opened:
        opened.add(
            {"id": id, "lot": id * 7 % 1_000} | {field: " ".join(w) for field, w in fields.items()}
            for id, fields in enumerate(documents)
        )
        opened.delete(range(0, DOCUMENTS, 11))
        yield opened, {id: fields for id, fields in enumerate(documents) if id % 11}


@pytest.fixture(scope="module")
def scores_by_word(corpus):
    counts = {id: Counter(chain(*fields.values())) for id, fields in corpus[1].items()}
    average = sum(map(Counter.total, counts.values())) / len(counts)
    k1, b = corpus[0].settings.k1, corpus[0].settings.b
    parts = {word: {} for word in WORDS}
    for id, words in counts.items():
        for word, tf in words.items():
            parts[word][id] = tf * (k1 + 1) / (tf + k1 * (1 - b + b * words.total() / average))
    idf = {w: math.log(1 + (len(counts) - len(p) + 0.5) / (len(p) + 0.5)) for w, p in parts.items()}
    return {word: {id: idf[word] * part for id, part in parts[word].items()} for word in WORDS}


@pytest.mark.parametrize("kind", ["any", "all", "phrase"])
def test_the_best_and_the_total_equal_brute_force(corpus, scores_by_word, kind):
    (collection, documents), random = corpus, Random(kind)
    for _ in range(40):
        reach = random.choice([6, 30, len(WORDS)])
        words = random.sample(WORDS[:reach], random.randint(1, 6 if kind == "any" else 3))
        lots, limit = random.choice([1_000, 1_000, 300, 2]), random.choice([1, 10, 100])
        holding = [set(scores_by_word[word]) for word in words]
        ids = set.union(*holding) if kind == "any" else set.intersection(*holding)
        ids = [id for id in ids if id * 7 % 1_000 < lots]
        query = " ".join(words)
        if kind == "phrase":
            ids = [id for id in ids if any(query in " ".join(w) for w in documents[id].values())]
        scores = {id: sum(scores_by_word[word].get(id, 0) for word in words) for id in ids}
        best = sorted(ids, key=lambda id: (-round(scores[id], 9), id))[:limit]

        found = collection.search(
            f'"{query}"' if kind == "phrase" else query,
            strategy="bm25",
            match="all" if kind == "all" else "any",
            filter=f"lot < {lots}" if lots < 1_000 else None,
            limit=limit,
        )
        assert [int(hit.id) for hit in found] == best, (query, lots, limit)
        assert [hit.score for hit in found] == pytest.approx([scores[id] for id in best])
        assert found.total == len(ids)


@pytest.mark.parametrize("count", [0, 1, 16, 17, 500])
def test_prefixed_strings_read_back_and_are_found_in_order(count):
    random = Random(count)

    def string():
        return random.choice(["", "a" * 253, "a" * 300]) + "".join(
            random.choices("ab가", k=random.randint(1, 6))
        )

    strings = sorted({string() for _ in range(count)})
    packed = pack_prefixed(pack_strings(strings))
    order = random.sample(range(len(strings)), len(strings))
    assert unpack_strings(unpack_prefixed(packed)) == strings
    assert prefixed_at(packed, np.array(order, np.int64)) == [strings[index] for index in order]
    for sought in (string() for _ in range(200)):
        first = bisect_left(strings, sought)
        starting = sum(each.startswith(sought) for each in strings)
        assert prefixed_between(packed, sought, sought) == (first, first + starting)


@pytest.mark.parametrize("count", [0, 1, 2, 3_000])
def test_packed_strings_sort_as_python_sorts_them(count):
    random = Random(count)
    scraps = ["a", "b", "가", "🌱", "abababa", "a" * 20]
    strings = ["".join(random.choices(scraps, k=random.randint(0, 4))) for _ in range(count)]
    some = random.sample(range(count), count - count // 3)
    ordered, indexes = in_order(pack_strings(strings), np.array(some, np.int64))
    assert indexes.tolist() == sorted(some, key=lambda index: (strings[index], index))
    assert unpack_strings(ordered) == sorted(strings[index] for index in some)


@pytest.mark.parametrize(
    "numbers", [[], [1, 1], [1, -128, 127, 128, -127, 0, 1], [2**40, 1, -(2**31), 7]]
)
def test_narrowed_numbers_read_back(numbers):
    given = np.array(numbers, np.int64)
    assert widened(narrowed(given), len(given)).tolist() == numbers
    assert widened(steps_of(given), len(given)).cumsum().tolist() == numbers
