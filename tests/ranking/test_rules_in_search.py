import pytest


@pytest.fixture
def found(collection):
    collection.add(
        {"id": n, "title": "tent" + " of ours" * n, "seller": f"s{n // 10}", "n": n}
        for n in range(30)
    )
    collection.add([{"id": 99, "title": "stove", "seller": "s9", "n": 99}])

    def ids(settings, query="tent", **options):
        collection.configure(settings)
        return [int(hit.id) for hit in collection.search(query, **options)]

    return ids


def rule(action, **parts):
    return {"rules": {action: {"action": action, **parts}}}


def test_a_sponsored_document_need_not_match_and_is_labelled_and_counted(found, collection):
    assert found(rule("sponsor", ids=[99], query="tent", positions=2), limit=3) == [0, 99, 1]
    results = collection.search("tents", offset=1, facets=["seller"])
    assert [hit.sponsored for hit in results.hits[:2]] == [True, False]
    assert (results.total, results.facets["seller"]["s9"]) == (31, 1)
    assert 99 not in found({}, "ours", limit=50)
    assert 99 not in found({}, filter="n < 50", limit=50)


def test_hidden_documents_leave_totals_and_facets_under_any_sort(found, collection):
    assert found(rule("hide", filter="seller = 's0'"), sort="n:asc", limit=1) == [10]
    results = collection.search("tent", facets=["seller"])
    assert (results.total, results.facets["seller"]) == (20, {"s1": 10, "s2": 10})


def test_a_boost_orders_a_browse_whose_scores_are_all_zero(found):
    assert found(rule("boost", ids=[20]), "", limit=2) == [20, 0]


def test_pages_join_up_under_every_kind_of_reranking(found):
    rules = {
        "a": {"action": "pin", "ids": [99, 25], "positions": [2, 14]},
        "b": {"action": "bury", "ids": [0]},
        "c": {"action": "boost", "filter": "n > 26", "factor": 3},
    }
    variety = {"diversity": 0.2, "caps": {"seller": 5}, "popularity_penalty": 0.5, "window": 12}
    whole = found({"rules": rules, "search": variety}, limit=40)
    assert [id for start in range(0, 40, 4) for id in found({}, limit=4, offset=start)] == whole
    assert (whole[1], whole[13], whole[-1], len(set(whole))) == (99, 25, 0, 31)
