import random
from datetime import UTC, datetime, timedelta

import pytest

import dotori
from dotori.indexing.link_ranks import RANKS_FILE


def order(reader, query="hotel", **options):
    return [hit.id for hit in reader.search(query, **options).hits]


def hotels(*extras):
    return [{"id": id, "title": "hotel", **extra} for id, extra in zip("abc", extras, strict=False)]


def linking(target, count, name="page"):
    return [{"id": f"{name}{n}", "title": "guide", "links": [target]} for n in range(count)]


def test_among_pages_that_mention_hotel_alike_the_well_linked_one_comes_first(collection):
    collection.add([*hotels({}, {}, {}), *linking("c", 5), *linking("b", 1, "other")])
    assert order(collection) == ["c", "b", "a"]
    assert order(collection, strategy="bm25") == ["a", "b", "c"]
    explanation = collection.search("hotel", explain=True).hits[0].explanation
    assert [part.name for part in explanation.children] == ["bm25f", "pagerank"]


def test_ranks_follow_links_with_no_reindexing_of_their_targets(collection):
    collection.add(linking("b", 3))
    collection.add(hotels({}, {}))
    with dotori.open(collection.folder) as reader:
        assert order(reader) == ["b", "a"]
        collection.update({"id": f"page{n}", "links": ["a", "nowhere"]} for n in range(2))
        assert order(reader) == ["a", "b"]
        collection.delete(["page0", "page1"])
        assert order(reader) == ["b", "a"]


def test_numbers_are_ids_and_a_self_link_counts_for_nothing(collection):
    collection.add([{"id": 1, "title": "hotel", "links": [1]}, {"id": 2, "title": "hotel"}])
    collection.add([{"id": 3, "links": [2]}])
    assert order(collection) == ["2", "1"]


def test_trusted_seeds_demote_a_link_farm(collection):
    collection.add([*hotels({}, {}), *linking("a", 30, "farm"), *linking("b", 1, "home")])
    assert order(collection) == ["a", "b"]
    collection.configure({"signals": {"trusted": ["home0", "missing"]}})
    assert order(collection) == ["b", "a"]


@pytest.mark.parametrize("content", [None, b"", b"PK\x03\x04 cut short"])
def test_lost_ranks_are_computed_again(collection, content):
    collection.add([*hotels({}, {}), *linking("b", 2)])
    (path := collection.folder / RANKS_FILE).unlink()
    if content is not None:
        path.write_bytes(content)
    with dotori.open(collection.folder) as reopened:
        assert order(reopened) == ["b", "a"]


def test_ranks_that_cannot_be_saved_fail_neither_a_write_nor_an_open(collection, caplog):
    obstacle = (collection.folder / RANKS_FILE).with_suffix(".new")
    obstacle.mkdir()
    collection.add([*hotels({}, {}), *linking("b", 2)])
    with dotori.open(collection.folder) as reopened:
        assert order(reopened) == ["a", "b"]
    assert "PageRank stays as it was" in caplog.text
    obstacle.rmdir()
    collection.add([{"id": "another"}])
    assert order(collection) == ["b", "a"]


def test_a_popular_page_with_little_relevance_never_wins(collection):
    popular = {"id": "hub", "title": "home", "text": "news " * 40 + "hotel", "sales": 10**12}
    collection.add([popular, *hotels({"text": "a hotel", "sales": 1}), *linking("hub", 200)])
    collection.configure({"signals": {"fields": {"sales": 0.3}}})
    assert order(collection) == ["a", "hub"]


def test_the_fresher_of_two_equal_pages_comes_first(collection):
    dates = [{"date": (datetime.now(UTC) - timedelta(days)).isoformat()} for days in (900, 3)]
    collection.add(hotels({}, *dates))
    assert order(collection) == ["c", "b", "a"]
    collection.configure({"signals": {"freshness": 0}})
    assert order(collection) == ["a", "b", "c"]


def test_a_named_number_lifts_high_or_low_values_and_a_view_does_not_learn_it(collection):
    collection.add(hotels({}, {"margin": 5}, {"margin": 50}))
    collection.configure({"signals": {"fields": {"margin": 0.2}}})
    assert order(collection) == ["c", "b", "a"]
    hit = collection.view(fields=["title"]).search("hotel", explain=True).hits[0]
    assert "margin" not in str(hit.explanation)
    collection.configure({"signals": {"fields": {"margin": -0.2}}})
    assert order(collection) == ["b", "c", "a"]


def test_pruning_with_signals_and_variants_equals_scoring_everything(collection):
    chance = random.Random(0)
    words = ["cart", "card", "care", "wagon", "truck", "bolt", "nail"]
    for batch in range(2):
        collection.add(
            {
                "id": 1_500 * batch + n,
                "title": " ".join(chance.choices(words, k=2)),
                "text": " ".join(chance.choices(words, range(1, 8), k=chance.randint(1, 20))),
                "sales": chance.paretovariate(1),
                "links": [int(chance.paretovariate(0.3)) % 3_000],
            }
            for n in range(1_500)
        )
    collection.configure(
        {"signals": {"fields": {"sales": 1}}, "synonyms": ["wagon, truck"], "proximity": 0}
    )
    for query in ["bolt", "carx nail", "wagon bolt cart"]:
        everything = collection.search(query, limit=3_000).hits
        best = collection.search(query, explain=True).hits
        assert [hit.id for hit in best] == [hit.id for hit in everything[:10]]
        assert all(part.name != "reranking" for hit in best for part in hit.explanation.children)
