from random import Random

import pytest

import dotori
from dotori import DotoriError
from tests.search import slow


@pytest.fixture(scope="module")
def ties(tmp_path_factory):
    """More matches than the proximity window, most of them tied, in several segments."""
    random = Random(0)
    with dotori.open(tmp_path_factory.mktemp("ties")) as collection:
        for first in (0, 40, 80):
            collection.add(
                {"id": id, "text": " ".join(random.choices(slow.WORDS[:3], k=4)), "size": id % 17}
                for id in range(first, first + 40)
            )
        yield collection


@pytest.mark.parametrize("strategy", ["default", "bm25", "tfidf"])
@pytest.mark.parametrize("options", [{}, {"sort": "size:desc"}, {"group_by": "size"}])
@pytest.mark.parametrize("query", ["w000 w001", ""])
def test_pages_joined_equal_one_request(ties, query, strategy, options):
    whole = ties.search(query, strategy=strategy, limit=200, **options)
    pages = [
        ties.search(query, strategy=strategy, limit=7, offset=offset, **options)
        for offset in range(0, 130, 7)
    ]
    assert [(h.id, h.score) for page in pages for h in page] == [(h.id, h.score) for h in whole]
    assert {page.total for page in pages} == {len(whole.hits)}


@pytest.mark.parametrize("options", [{}, {"sort": "size"}, {"group_by": "id"}])
def test_limit_zero_only_counts(ties, options):
    results = ties.search(limit=0, facets=["size"], facet_limit=2, **options)
    assert (results.hits, results.total) == ([], 120)
    assert list(results.facets["size"].items()) == [(0, 8), (1, 7)]


def test_an_empty_collection_answers_every_kind_of_request(collection):
    options = {"sort": "a", "facets": ["a"], "ranges": {"b": [1]}, "group_by": "a"}
    results = collection.search('oak* "red elm"', filter="a = 1", **options)
    assert (results.hits, results.total) == ([], 0)
    assert results.facets == {"a": {}, "b": {"..1": 0, "1..": 0}}


def test_kinds_of_values_keep_their_order_in_both_directions(collection):
    numbers = [-1.5, "9", 10, 2**60, 2**60 + 1]
    times = ["2024-01-01T08:00:00+09:00", "2023-12-31T23:30:00"]
    kinds = [numbers, times, [False, True], ["apple", "Banana", "가"], [None]]
    ascending = [value for kind in kinds for value in kind]
    shuffled = list(enumerate(Random(0).sample(ascending, len(ascending))))
    for half in (shuffled[::2], shuffled[1::2]):
        collection.add({"id": id, "value": value} for id, value in half)

    def ordered(sort, limit):
        return [hit.document["value"] for hit in collection.search(sort=sort, limit=limit)]

    descending = [value for kind in kinds for value in kind[::-1]]
    for limit in (1, 3, 20):
        assert ordered("value:asc", limit) == ascending[:limit]
        assert ordered("value:desc", limit) == descending[:limit]


def test_a_facet_joins_only_the_values_that_a_filter_joins(collection):
    values = [1, "1", "01", True, 1.5, "1.5", "1.50", ["x", "x"]]
    collection.add({"id": id, "value": value} for id, value in enumerate(values))
    expected = {1: 2, 1.5: 2, "01": 1, "1.50": 1, "true": 1, "x": 1}
    assert collection.search(facets=["value"]).facets["value"] == expected


def test_long_prose_can_still_be_filtered_and_sorted(collection):
    collection.add({"id": id, "text": f"{'oak ' * 30_000}{id}"} for id in range(5))
    assert [hit.id for hit in collection.search(filter="text EXISTS", sort="text:desc")] == [
        *"43210"
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"limt": 3}, 'Did you mean "limit"'),
        ({"limit": -1}, "limit"),
        ({"offset": 100_000}, "100,000"),
        ({"sort": "size:up"}, "size:asc"),
        ({"strategy": "bm52"}, 'Did you mean "bm25"'),
        ({"match": "most"}, "'any' or 'all'"),
        ({"ranges": {"size": ["big"]}}, "ranges.size"),
        ({"query": "x" * 10_001}, "10000 characters"),
    ],
)
def test_a_bad_option_is_named(ties, options, message):
    with pytest.raises(DotoriError, match=message):
        ties.search(**options)
