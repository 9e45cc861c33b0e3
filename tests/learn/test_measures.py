from math import log2

import numpy as np
import pytest

from dotori.evaluate.metrics import measure
from dotori.learn import catalogue
from dotori.learn.catalogue import catalogue_of, groups_of
from dotori.learn.measures import Yardstick
from dotori.model.settings import Settings
from dotori.recommenders import Funnel, Interactions
from dotori.recommenders.evidence import Evidence
from dotori.recommenders.panel import Panel
from dotori.recommenders.ranker import Ranker

DOCUMENTS = list(enumerate(({"tags": [tag]} for tag in "aabbb"), start=1))


def yardstick(wanted, obvious, k, groups=None):
    # Of three users, all have item 1, and one has item 2.
    events = Interactions.of([0, 1, 2, 0], [1, 1, 1, 2])
    evidence = Evidence(events, catalogue_of(DOCUMENTS, Settings()))
    funnel = Funnel(Panel.fit(evidence), Ranker.blend())
    return Yardstick(keys(wanted), keys(obvious), funnel, evidence, groups, k)


def keys(lists):
    return [np.array(each, np.int64) for each in lists]


def test_accuracy_agrees_with_the_measures_of_search():
    random = np.random.default_rng(0)
    wanted = [1 + random.permutation(5)[: random.integers(1, 6)] for _ in range(50)]
    lists = [1 + random.permutation(5)[: random.integers(4)] for _ in range(50)]
    measures = yardstick(wanted, lists, 3).measure(lists)
    each = [measure(a, dict.fromkeys(b, 1), [3]) for a, b in zip(lists, wanted, strict=True)]
    for name in ("ndcg", "precision", "recall"):
        assert getattr(measures, name) == pytest.approx(np.mean([m[f"{name}@3"] for m in each]))


def test_the_measures_beyond_accuracy_on_a_worked_example():
    measures = yardstick([[1, 2], [4]], [[1], [1]], 2).measure(keys([[1, 2], [1, 3]]))
    assert measures.coverage == 3 / 5
    assert measures.diversity == pytest.approx((0 + 1) / 2, abs=1e-6)
    assert measures.novelty == pytest.approx((0 + 1 + 0 + 2) / 4)
    assert (measures.precision, measures.serendipity) == (2 / 4, 1 / 4)
    assert measures.popularity_bias == pytest.approx(((3 + 1 + 3 + 0) / 4) / ((3 + 1 + 0) / 3))
    second = 1 / log2(3) / (2 + 2 / log2(3))
    assert measures.exposure == pytest.approx(
        {"head": 1 - 2 * second, "tail": second, "cold": second}
    )


def test_groups_go_by_a_fields_first_value():
    stick = yardstick([[1]], [[1]], 1, groups_of(DOCUMENTS, "tags", 6))
    assert stick.groups == {"b": 0.6, "a": 0.4}
    assert stick.measure(keys([[2]])).exposure == {"b": 0, "a": 1}


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ({"title": "가벼운 노트북을"}, {"title": "노트북 가방"}, True),
        ({"title": "Running shoes"}, {"text": "a shoe"}, True),
        ({"maker": {"name": "Hana"}}, {"maker": {"name": "hana "}}, True),
        ({"codes": [7, 8]}, {"codes": [8, 9]}, True),
        ({"price": 98.5}, {"price": 101}, True),
        ({"price": 9.5}, {"price": 990}, False),
        ({"cast": ["John Ford"]}, {"cast": ["John Woo"]}, False),
        (
            {"url": "/shop/a", "page": "https://a.b"},
            {"url": "/shop/b", "page": "https://a.c"},
            False,
        ),
    ],
)
def test_documents_are_alike_by_words_and_whole_attributes(one, other, alike):
    terms = catalogue_of([(1, one), (2, other)], Settings()).terms.toarray()
    assert (terms[1] @ terms[2] > 0) == alike


def test_documents_in_any_order_and_batches_give_each_key_its_own_terms(monkeypatch):
    monkeypatch.setattr(catalogue, "BATCH", 2)
    texts = {5: "oak oak elm", 1: "", 2: "elm fir", 7: "oak fir", 3: "yew"}
    found = catalogue_of([(key, {"title": text}) for key, text in texts.items()], Settings())
    assert np.flatnonzero(found.live).tolist() == sorted(texts)
    words = [(texts.get(key, "").split() * catalogue.TITLE_REPEATS) for key in range(8)]
    shared = [[sum(map(one.count, other)) for other in words] for one in words]
    assert (found.terms @ found.terms.T).toarray().tolist() == shared
